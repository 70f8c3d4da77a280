//! Writes the C header, and reads its declarations back.

use crate::support::ROOT;

/// The files of `src/capi` in the order that the header has them. Any others follow.
const ORDER: [&str; 10] = ["packs", "playing", "preload", "lists", "world", "view", "draw", "pixels", "gl", "reports"];

pub fn generate() -> String {
    let folder = std::fs::read_dir(format!("{ROOT}/src/capi")).unwrap();
    let mut sources: Vec<_> = folder.map(|entry| entry.unwrap().path()).collect();
    let place = |path: &std::path::Path| ORDER.iter().position(|name| path.file_stem().unwrap() == *name);
    sources.sort_by_key(|path| (place(path).unwrap_or(ORDER.len()), path.clone()));

    let config = cbindgen::Config::from_file(format!("{ROOT}/include/cbindgen.toml")).unwrap();
    let builder = cbindgen::Builder::new().with_config(config).with_src(format!("{ROOT}/src/capi.rs"));
    let mut plain = Vec::new();
    sources.iter().fold(builder, cbindgen::Builder::with_src).generate().unwrap().write(&mut plain);
    with_conventions(&String::from_utf8(plain).unwrap())
}

/// cbindgen can put nothing between a type and a name, or inside the end of the include guard.
fn with_conventions(header: &str) -> String {
    let mut out = String::new();
    for line in header.lines() {
        if line.starts_with("#endif  /* MIZZLE_H") {
            out += "#pragma pack(pop)\n\n";
        }
        let is_declaration = line.starts_with(char::is_alphabetic) || line.contains("(*");
        match line.find("mizzle_").or(line.find("(*").map(|bracket| bracket + 1)) {
            Some(at) if is_declaration => out += &format!("{}MIZZLE_CALL {}\n", &line[..at], &line[at..]),
            _ => out += &format!("{line}\n"),
        }
    }
    out
}

/// A field, a parameter, or a function and its result.
pub struct Variable {
    pub name: String,
    /// Such as `uint32_t`, `const char *`, or `(*)` for any pointer to a function.
    pub c_type: String,
    /// If it is an array.
    pub length: Option<usize>,
}

impl Variable {
    fn parse(text: &str) -> Variable {
        if let Some((_, rest)) = text.split_once("(*") {
            return Variable { name: rest.split(')').next().unwrap().into(), c_type: "(*)".into(), length: None };
        }
        let (text, length) = match text.split_once('[') {
            Some((text, length)) => (text, Some(length.trim_end_matches(']').parse().unwrap())),
            None => (text, None),
        };
        let (c_type, name) = text.split_at(text.rfind([' ', '*']).unwrap() + 1);
        Variable { name: name.into(), c_type: c_type.trim().into(), length }
    }
}

pub struct Function {
    pub result: Variable,
    pub parameters: Vec<Variable>,
}

#[derive(Default)]
pub struct Header {
    /// Every type and function, each on one line, with no comments or macros.
    pub declarations: Vec<String>,
    /// Those that have fields.
    pub structs: Vec<(String, Vec<Variable>)>,
    /// The names of the types that are pointers to functions.
    pub callbacks: Vec<String>,
    pub functions: Vec<Function>,
}

impl Header {
    /// It knows only the C that cbindgen writes for mizzle.
    pub fn parse(text: &str) -> Header {
        let is_code = |line: &&str| !line.starts_with('#') && !line.contains("extern \"C\"");
        let code = text.lines().filter(is_code).map(|line| line.split("//").next().unwrap());
        let words = code.flat_map(str::split_whitespace).filter(|word| *word != "MIZZLE_CALL");
        let code = words.collect::<Vec<_>>().join(" ").replace("MIZZLE_CALL ", "");

        let (mut header, mut declaration) = (Header::default(), String::new());
        for piece in code.split_inclusive(';') {
            declaration += piece;
            if declaration.contains('{') == declaration.contains('}') {
                header.add(std::mem::take(&mut declaration).trim());
            }
        }
        header
    }

    fn add(&mut self, declaration: &str) {
        // Every struct has a typedef, so only that needs the keyword.
        let declaration = match declaration.strip_prefix("typedef struct ") {
            Some(rest) => format!("typedef struct {}", rest.replace("struct ", "")),
            None => declaration.replace("struct ", ""),
        };
        if let Some((start, rest)) = declaration.split_once(" { ") {
            let fields = rest.split_once("; }").unwrap().0.split("; ").map(Variable::parse).collect();
            self.structs.push((start.trim_start_matches("typedef struct ").into(), fields));
        } else if !declaration.starts_with("typedef") {
            let (result, parameters) = declaration.trim_end_matches(");").split_once('(').unwrap();
            let parameters = parameters.split(", ").filter(|text| *text != "void").map(Variable::parse).collect();
            self.functions.push(Function { result: Variable::parse(result), parameters });
        } else if declaration.contains("(*") {
            self.callbacks.push(Variable::parse(&declaration).name);
        }
        self.declarations.push(declaration);
    }
}
