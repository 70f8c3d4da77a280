//! The web package's tables of functions and structs, as Biome formats them.

use super::header::{Function, Header, Variable};

const NOTICE: &str = "// Generated from include/mizzle.h by `UPDATE_BINDINGS=1 scripts/test bindings`.";
const LINE_LENGTH: usize = 120;
/// Fields that hold one of the header's constants, and the layouts in `layouts.ts` that name them.
const ENUMS: [(&str, &str); 3] = [("blend", "blend"), ("kind", "paramKind"), ("severity", "severity")];

fn camel_case(name: &str) -> String {
    let mut words = name.split('_');
    let first = words.next().unwrap().to_owned();
    words.fold(first, |all, word| all + &word[..1].to_uppercase() + &word[1..])
}

fn is_struct(header: &Header, c_type: &str) -> bool {
    header.structs.iter().any(|(name, _)| name == c_type)
}

fn is_pointer(header: &Header, c_type: &str) -> bool {
    c_type.contains('*') || header.callbacks.iter().any(|name| name == c_type)
}

fn script_type(header: &Header, c_type: &str) -> &'static str {
    match c_type {
        _ if is_pointer(header, c_type) || is_struct(header, c_type) => "Pointer",
        "void" => "void",
        "bool" => "boolean",
        "uint64_t" | "MizzleHandle" => "bigint",
        "uint8_t" | "uint32_t" | "size_t" | "float" | "double" => "number",
        _ => panic!("give `{c_type}` a type in {}", file!()),
    }
}

fn signature(header: &Header, Function { result, parameters }: &Function) -> String {
    let parameter =
        |Variable { name, c_type, .. }: &Variable| format!("{}: {}", camel_case(name), script_type(header, c_type));
    let mut parameters: Vec<String> = parameters.iter().map(parameter).collect();
    let returned = match result.c_type.as_str() {
        "bool" => "Flag",
        c_type if is_struct(header, c_type) => {
            parameters.insert(0, "result: Pointer".into());
            "void"
        }
        c_type => script_type(header, c_type),
    };
    let line = format!("  _{}({}): {returned};", result.name, parameters.join(", "));
    if line.len() <= LINE_LENGTH {
        return line + "\n";
    }
    format!("  _{}(\n    {},\n  ): {returned};\n", result.name, parameters.join(",\n    "))
}

pub fn functions(header: &Header) -> String {
    let signatures: String = header.functions.iter().map(|function| signature(header, function)).collect();
    format!(
        "{NOTICE}
// In WebAssembly, a struct is passed by a pointer and returned through one.

import type {{ Runtime }} from \"../wasm/mizzle.js\";

export type Pointer = number;
type Flag = 0 | 1;

export interface Native extends Runtime {{
  _malloc(size: number): Pointer;
  _free(block: Pointer): void;
{signatures}}}
"
    )
}

fn layout(header: &Header, Variable { name, c_type, length }: &Variable) -> String {
    let layout = match (c_type.as_str(), length) {
        // Arrays of words are only ever reserved, and left at 0.
        ("float" | "uint32_t", Some(length)) => return format!("c.floats({length})"),
        ("uint8_t", Some(4)) => "u32",
        ("const char *", None) => "text",
        (_, None) if is_pointer(header, c_type) => "u32",
        ("uint32_t", None) => ENUMS.iter().find(|(field, _)| field == name).map_or("u32", |(_, layout)| layout),
        ("size_t", None) => "u32",
        ("uint8_t", None) => "u8",
        ("uint64_t", None) => "count",
        ("MizzleHandle", None) => "u64",
        ("MizzleVec3", None) => "vec3",
        ("bool", None) => "bool",
        ("float", None) => "f32",
        ("double", None) => "f64",
        (_, None) if is_struct(header, c_type) => return c_type.clone(),
        _ => panic!("give `{c_type}` a layout in {}", file!()),
    };
    format!("c.{layout}")
}

pub fn structs(header: &Header) -> String {
    let mut out = format!("{NOTICE}\n\nimport * as c from \"./layouts.js\";\n");
    for (name, fields) in header.structs.iter().filter(|(name, _)| name != "MizzleVec3") {
        let field = |field: &Variable| format!("  {}: {},\n", camel_case(&field.name), layout(header, field));
        out += &format!("\nexport const {name} = c.struct({{\n{}}});\n", fields.iter().map(field).collect::<String>());
    }
    out
}
