use mlua::{LightUserData, Value};

/// What `texture` returns. Scripts cannot make light userdata, and it is the cheapest value to read back.
#[derive(Clone, Copy)]
pub(super) enum TextureHandle {
    File(u16),
    TopLevel(u8),
    /// A function from a particle function, with the low bits of the run's generation.
    Local(u8, u16),
}

impl TextureHandle {
    pub(super) fn local(index: u8, generation: u32) -> TextureHandle {
        TextureHandle::Local(index, generation as u16)
    }

    #[inline]
    pub(super) fn of(value: &Value) -> Option<TextureHandle> {
        let Value::LightUserData(data) = value else { return None };
        let rest = data.0.addr() >> 2;
        Some(match data.0.addr() & 3 {
            0 => return None,
            1 => TextureHandle::File(rest as u16),
            2 => TextureHandle::TopLevel(rest as u8),
            _ => TextureHandle::Local(rest as u8, (rest >> 8) as u16),
        })
    }

    /// Never null, which would be mlua's `NULL`.
    pub(super) fn to_lua(self) -> LightUserData {
        LightUserData(std::ptr::without_provenance_mut(match self {
            TextureHandle::File(index) => usize::from(index) << 2 | 1,
            TextureHandle::TopLevel(index) => usize::from(index) << 2 | 2,
            TextureHandle::Local(index, generation) => (usize::from(generation) << 8 | usize::from(index)) << 2 | 3,
        }))
    }
}

/// What `model` returns, and `fx.shape`.
#[derive(Clone, Copy)]
pub(super) enum ModelHandle {
    Shape,
    Named(u16),
}

impl ModelHandle {
    pub(super) fn of(value: &Value) -> Option<ModelHandle> {
        let Value::LightUserData(data) = value else { return None };
        match (data.0.addr() & 3, data.0.addr() >> 2) {
            (0, 1) => Some(ModelHandle::Shape),
            (0, number @ 2..) => Some(ModelHandle::Named((number - 2) as u16)),
            _ => None,
        }
    }

    pub(super) fn to_lua(self) -> LightUserData {
        let number = match self {
            ModelHandle::Shape => 1,
            ModelHandle::Named(index) => usize::from(index) + 2,
        };
        LightUserData(std::ptr::without_provenance_mut(number << 2))
    }
}
