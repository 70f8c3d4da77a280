//! Reads the uniform blocks from the table, where whole numbers are floats. A call's literals are a uniform of their own.

use naga::{ArraySize, Handle, Module, ScalarKind, Type, TypeInner};

use super::{Failure, Writer, name_of};

/// A part of a block.
#[derive(Clone)]
pub(super) struct Place {
    /// Code for a number of texels. It is `None` among the literals.
    start: Option<String>,
    bytes: u32,
    ty: Handle<Type>,
    /// If it is one number of a vector, or one column of a matrix.
    part: String,
}

/// The places of the words of a block that are whole numbers.
pub(crate) fn whole_words(module: &Module, block: &str) -> Vec<usize> {
    fn find(module: &Module, ty: Handle<Type>, bytes: u32) -> Vec<usize> {
        let inner = &module.types[ty].inner;
        match *inner {
            TypeInner::Struct { ref members, .. } => {
                members.iter().flat_map(|member| find(module, member.ty, bytes + member.offset)).collect()
            }
            TypeInner::Array { base, size: ArraySize::Constant(count), stride } => {
                (0..count.get()).flat_map(|place| find(module, base, bytes + place * stride)).collect()
            }
            _ if inner.scalar_kind() == Some(ScalarKind::Uint) => {
                (bytes as usize / 4..(bytes + inner.size(module.to_ctx())) as usize / 4).collect()
            }
            _ => Vec::new(),
        }
    }
    let mut blocks = module.global_variables.iter().map(|(_, own)| own);
    blocks.find(|own| own.name.as_deref() == Some(block)).map(|own| find(module, own.ty, 0)).unwrap_or_default()
}

impl Place {
    pub(super) fn of_block(name: Option<&str>, ty: Handle<Type>) -> Place {
        Place {
            start: Some(if name == Some("call") { "header" } else { "0" }.into()),
            bytes: 0,
            ty,
            part: String::new(),
        }
    }

    pub(super) fn member(self, index: u32, module: &Module) -> Place {
        match module.types[self.ty].inner {
            TypeInner::Struct { ref members, .. } => match &members[index as usize] {
                member if member.name.as_deref() == Some("literals") => {
                    Place { start: None, bytes: 0, ty: member.ty, ..self }
                }
                member => Place { bytes: self.bytes + member.offset, ty: member.ty, ..self },
            },
            TypeInner::Array { base, stride, .. } => Place { bytes: self.bytes + index * stride, ty: base, ..self },
            _ => Place { part: format!("{}[{index}]", self.part), ..self },
        }
    }

    pub(super) fn element(self, index: &str, module: &Module) -> Result<Place, Failure> {
        match (&module.types[self.ty].inner, &self.start) {
            (&TypeInner::Array { base, stride, .. }, Some(start)) => {
                Ok(Place { start: Some(format!("{start} + int({index}) * {}", stride / 16)), ty: base, ..self })
            }
            _ => Err("only the view's arrays can have an index that varies".into()),
        }
    }

    pub(super) fn load(&self, writer: &mut Writer) -> Result<String, Failure> {
        let (module, texel) = (writer.module, self.bytes as usize / 16);
        let inner = &module.types[self.ty].inner;
        let Some(start) = &self.start else {
            writer.literal_vectors = writer.literal_vectors.max(texel + 1);
            return Ok(format!("literals[{texel}]{}", self.part));
        };
        let read = |texel: usize| format!("table_at({start} + {texel})");
        let parts: Vec<String> = match *inner {
            TypeInner::Struct { ref members, .. } => {
                let places = (0..members.len() as u32).map(|index| self.clone().member(index, module));
                places.map(|place| place.load(writer)).collect::<Result<_, _>>()?
            }
            TypeInner::Matrix { columns, .. } => (texel..texel + columns as usize).map(read).collect(),
            _ => {
                let (first, count) = (self.bytes as usize % 16 / 4, inner.size(module.to_ctx()) as usize / 4);
                return Ok(format!("{}({}.{}){}", name_of(inner)?, read(texel), &"xyzw"[first..][..count], self.part));
            }
        };
        Ok(format!("{}({}){}", writer.type_name(self.ty)?, parts.join(", "), self.part))
    }
}
