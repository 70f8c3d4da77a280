//! Writes naga's IR in Godot's shading language. It knows only what the plan's WGSL uses.
//!
//! The language is GLSL without much of it. It has no global variables, so those are passed to each function that needs
//! them. A sampler cannot be passed freely, so a function is written once for each that it is given. The uniform blocks
//! are read from the table.

mod expressions;
mod statements;
mod uniforms;

use std::collections::{BTreeSet, HashMap};
use std::fmt::Write;

use naga::valid::{FunctionInfo, ModuleInfo};
use naga::{ArraySize, Function, GlobalVariable, Handle, Module, ScalarKind, Type, TypeInner};

use uniforms::Place;
pub(super) use uniforms::whole_words;

pub(super) type Failure = Box<dyn std::error::Error>;
type Global = Handle<GlobalVariable>;

/// A function that has been written.
#[derive(Clone)]
pub(super) struct Written<'a> {
    pub function: &'a Function,
    name: String,
    /// The global variables that follow its own arguments.
    globals: BTreeSet<Global>,
}

pub(super) struct Writer<'a> {
    module: &'a Module,
    info: &'a ModuleInfo,
    /// By the textures among their arguments.
    written: HashMap<(Handle<Function>, Vec<Option<Global>>), Written<'a>>,
    count: usize,
    /// Each function comes after those that it calls.
    pub code: String,
    pub textures: BTreeSet<String>,
    pub literal_vectors: usize,
}

/// What an expression stands for.
#[derive(Clone)]
enum Term {
    Code(String),
    /// A pointer into a uniform block.
    Uniform(Place),
    /// A texture or a sampler.
    Resource(Global),
}

/// One function while it is being written.
struct Body<'a, 'b> {
    writer: &'b mut Writer<'a>,
    function: &'a Function,
    info: &'a FunctionInfo,
    resources: Vec<Option<Global>>,
    terms: Vec<Option<Term>>,
    globals: BTreeSet<Global>,
    loops: usize,
    code: String,
}

fn name_of(inner: &TypeInner) -> Result<String, Failure> {
    let (kind, size) = match *inner {
        TypeInner::Scalar(scalar) => (scalar.kind, None),
        TypeInner::Vector { size, scalar } => (scalar.kind, Some(size as u8)),
        TypeInner::Matrix { columns, rows, .. } if columns == rows => return Ok(format!("mat{}", rows as u8)),
        _ => return Err(format!("Godot's shaders have no type like {inner:?}").into()),
    };
    let (scalar, prefix) = match kind {
        ScalarKind::Sint | ScalarKind::AbstractInt => ("int", "i"),
        ScalarKind::Uint => ("uint", "u"),
        ScalarKind::Float | ScalarKind::AbstractFloat => ("float", ""),
        ScalarKind::Bool => ("bool", "b"),
    };
    Ok(size.map_or(scalar.into(), |size| format!("{prefix}vec{size}")))
}

impl<'a> Writer<'a> {
    pub(super) fn new(module: &'a Module, info: &'a ModuleInfo) -> Writer<'a> {
        let (written, code, textures) = Default::default();
        Writer { module, info, written, count: 0, code, textures, literal_vectors: 0 }
    }

    pub(super) fn entry(&mut self, name: &str) -> Result<Written<'a>, Failure> {
        let module = self.module;
        let place = module.entry_points.iter().position(|entry| entry.name == name).ok_or("no such entry point")?;
        self.write(&module.entry_points[place].function, self.info.get_entry_point(place), Vec::new())
    }

    /// Statements that call an entry point, and leave what it returns in `result`.
    pub(super) fn call_from_outside(
        &self,
        entry: &Written,
        result: &str,
        mut args: Vec<String>,
    ) -> Result<String, Failure> {
        let mut code = String::new();
        for global in &entry.globals {
            let name = args.push_mut(format!("g{}", global.index()));
            code += &self.variable(self.module.global_variables[*global].ty, name, None)?;
        }
        let kind = self.result_of(entry.function)?;
        Ok(code + &format!("{kind} {result} = {}({});\n", entry.name, args.join(", ")))
    }

    pub(super) fn type_name(&self, ty: Handle<Type>) -> Result<String, Failure> {
        match &self.module.types[ty].inner {
            TypeInner::Struct { .. } => Ok(format!("S{}", ty.index())),
            inner => name_of(inner),
        }
    }

    /// All but those of the uniform blocks, which are never values.
    pub(super) fn structs(&self) -> Result<String, Failure> {
        let mut code = String::new();
        for (ty, own) in self.module.types.iter() {
            let TypeInner::Struct { members, .. } = &own.inner else { continue };
            if members.iter().all(|member| !matches!(self.module.types[member.ty].inner, TypeInner::Array { .. })) {
                write!(code, "struct S{} {{ ", ty.index())?;
                for (place, member) in members.iter().enumerate() {
                    write!(code, "{} m{place}; ", self.type_name(member.ty)?)?;
                }
                code += "};\n";
            }
        }
        Ok(code)
    }

    fn zero(&self, ty: Handle<Type>) -> Result<String, Failure> {
        let parts = match &self.module.types[ty].inner {
            TypeInner::Struct { members, .. } => {
                members.iter().map(|own| self.zero(own.ty)).collect::<Result<_, _>>()?
            }
            inner => vec![match inner.scalar_kind() {
                Some(ScalarKind::Bool) => "false".to_owned(),
                Some(ScalarKind::Sint) => "0".into(),
                Some(ScalarKind::Uint) => "0u".into(),
                _ => "0.0".into(),
            }],
        };
        Ok(format!("{}({})", self.type_name(ty)?, parts.join(", ")))
    }

    fn variable(&self, ty: Handle<Type>, name: &str, value: Option<String>) -> Result<String, Failure> {
        if let TypeInner::Array { base, size: ArraySize::Constant(count), .. } = self.module.types[ty].inner {
            return Ok(format!("{} {name}[{count}];\n", self.type_name(base)?));
        }
        Ok(format!("{} {name} = {};\n", self.type_name(ty)?, value.map_or_else(|| self.zero(ty), Ok)?))
    }

    fn result_of(&self, function: &Function) -> Result<String, Failure> {
        function.result.as_ref().map_or(Ok("void".into()), |result| self.type_name(result.ty))
    }

    /// `resources` has the texture or the sampler of each argument that is one.
    fn function(&mut self, function: Handle<Function>, resources: Vec<Option<Global>>) -> Result<Written<'a>, Failure> {
        let key = (function, resources);
        if let Some(known) = self.written.get(&key) {
            return Ok(known.clone());
        }
        let written = self.write(&self.module.functions[function], &self.info[function], key.1.clone())?;
        self.written.insert(key, written.clone());
        Ok(written)
    }

    fn write(
        &mut self,
        function: &'a Function,
        info: &'a FunctionInfo,
        resources: Vec<Option<Global>>,
    ) -> Result<Written<'a>, Failure> {
        let (terms, (globals, code)) = (vec![None; function.expressions.len()], Default::default());
        let mut body = Body { writer: self, function, info, resources, terms, globals, loops: 0, code };
        for (local, own) in function.local_variables.iter() {
            let value = own.init.map(|init| body.code_of(init)).transpose()?;
            body.code += &body.writer.variable(own.ty, &format!("l{}", local.index()), value)?;
        }
        body.block(&function.body)?;
        let Body { resources, globals, code, .. } = body;

        let mut parameters = Vec::new();
        for (place, argument) in function.arguments.iter().enumerate() {
            if resources.get(place).is_none_or(Option::is_none) {
                parameters.push(format!("{} a{place}", self.type_name(argument.ty)?));
            }
        }
        for global in &globals {
            let kind = self.type_name(self.module.global_variables[*global].ty)?;
            parameters.push(format!("inout {kind} g{}", global.index()));
        }
        self.count += 1;
        let name = format!("f{}_{}", self.count, function.name.as_deref().unwrap_or_default());
        let result = self.result_of(function)?;
        writeln!(self.code, "{result} {name}({}) {{\n{code}}}", parameters.join(", "))?;
        Ok(Written { function, name, globals })
    }
}
