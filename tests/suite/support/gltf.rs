//! A small level, as glTF.

use serde_json::{Value, json};

use super::folder::plain_png;

pub const LAWN: [u8; 3] = [0, 255, 0];
pub const ROOF: [u8; 3] = [255, 0, 0];

/// A lawn 40 m wide at y = 2. Over x = 2..6 and z = −2..2 are a floor at 2.25 and a roof at 5, which is mirrored.
/// Nothing is lit, so the colours are exact but for the fog.
pub fn level() -> (Value, Vec<u8>) {
    let square: [f32; 12] = [-1.0, 0.0, -1.0, -1.0, 0.0, 1.0, 1.0, 0.0, 1.0, 1.0, 0.0, -1.0];
    let png = plain_png([255, 0, 0, 255]);
    let bytes = [bytemuck::cast_slice(&square), &[0, 1, 2, 0, 2, 3, 0, 0][..], &png].concat();
    let mesh =
        |material| json!({ "primitives": [{ "attributes": { "POSITION": 0 }, "indices": 1, "material": material }] });
    let unlit = |surface| json!({ "pbrMetallicRoughness": surface, "extensions": { "KHR_materials_unlit": {} } });
    let document = json!({
        "asset": { "version": "2.0" },
        "scene": 0,
        "scenes": [{ "nodes": [0] }],
        "nodes": [
            { "translation": [0, 2, 0], "children": [1, 2, 3] },
            { "mesh": 0, "scale": [20, 1, 20] },
            { "mesh": 0, "scale": [2, 1, 2], "translation": [4, 0.25, 0] },
            { "mesh": 1, "scale": [-2, 1, 2], "translation": [4, 3, 0] },
        ],
        "meshes": [mesh(0), mesh(1)],
        "materials": [unlit(json!({ "baseColorFactor": [0, 1, 0, 1] })), unlit(json!({ "baseColorTexture": { "index": 0 } }))],
        "textures": [{ "source": 0, "sampler": 0 }],
        "samplers": [{ "wrapS": 33071, "magFilter": 9728 }],
        "images": [{ "bufferView": 2, "mimeType": "image/png" }],
        "accessors": [
            { "bufferView": 0, "componentType": 5126, "count": 4, "type": "VEC3", "min": [-1, 0, -1], "max": [1, 0, 1] },
            { "bufferView": 1, "componentType": 5121, "count": 6, "type": "SCALAR" },
        ],
        "bufferViews": [
            { "buffer": 0, "byteLength": 48, "byteStride": 12 },
            { "buffer": 0, "byteOffset": 48, "byteLength": 6 },
            { "buffer": 0, "byteOffset": 56, "byteLength": png.len() },
        ],
        "buffers": [{ "byteLength": bytes.len() }],
    });
    (document, bytes)
}

pub fn glb(document: &Value, binary: &[u8]) -> Vec<u8> {
    let chunk = |kind: &[u8], mut bytes: Vec<u8>| {
        bytes.resize(bytes.len().next_multiple_of(4), b' ');
        [&(bytes.len() as u32).to_le_bytes(), kind, &bytes].concat()
    };
    let chunks = [chunk(b"JSON", document.to_string().into()), chunk(b"BIN\0", binary.into())].concat();
    [b"glTF", &2_u32.to_le_bytes(), &(chunks.len() as u32 + 12).to_le_bytes(), &chunks[..]].concat()
}
