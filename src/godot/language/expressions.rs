//! Expressions.

use naga::proc::TypeResolution;
use naga::{
    AddressSpace, Arena, BinaryOperator, DerivativeAxis, Expression, Handle, ImageQuery, Literal, MathFunction,
    RelationalFunction, SampleLevel, Scalar, ScalarKind, TypeInner, UnaryOperator,
};

use super::uniforms::Place;
use super::{Body, Failure, Term, name_of};
use crate::godot::CLIPMAP;
use crate::godot::layout::CALL_TEXELS;

type Id = Handle<Expression>;

const VEC4: TypeInner = TypeInner::Vector { size: naga::VectorSize::Quad, scalar: Scalar::F32 };

fn lacking(what: impl std::fmt::Debug) -> Failure {
    format!("Godot's shaders have nothing like {what:?}").into()
}

fn literal(literal: Literal) -> Result<String, Failure> {
    let code = match literal {
        Literal::F32(number) => format!("{number:?}"),
        Literal::U32(number) => format!("{number}u"),
        Literal::I32(number) => number.to_string(),
        Literal::Bool(truth) => truth.to_string(),
        other => return Err(lacking(other)),
    };
    Ok(if code.starts_with('-') { format!("({code})") } else { code })
}

impl<'a> Body<'a, '_> {
    pub(super) fn type_of(&self, handle: Id) -> &'a TypeInner {
        self.info[handle].ty.inner_with(&self.writer.module.types)
    }

    pub(super) fn type_name_of(&self, handle: Id) -> Result<String, Failure> {
        match &self.info[handle].ty {
            TypeResolution::Handle(ty) => self.writer.type_name(*ty),
            TypeResolution::Value(inner) => name_of(inner),
        }
    }

    pub(super) fn code_of(&mut self, handle: Id) -> Result<String, Failure> {
        match self.term_of(handle)? {
            Term::Code(code) => Ok(code),
            Term::Uniform(_) => Err(lacking("a pointer to a uniform")),
            Term::Resource(global) => {
                let name = self.writer.module.global_variables[global].name.clone().unwrap_or_default();
                self.writer.textures.insert(name.clone());
                Ok(name)
            }
        }
    }

    pub(super) fn term_of(&mut self, handle: Id) -> Result<Term, Failure> {
        if let Some(known) = &self.terms[handle.index()] {
            return Ok(known.clone());
        }
        let module = self.writer.module;
        Ok(match self.function.expressions[handle] {
            Expression::GlobalVariable(global) => match &module.global_variables[global] {
                own if own.space == AddressSpace::Uniform => {
                    Term::Uniform(Place::of_block(own.name.as_deref(), own.ty))
                }
                own if own.space == AddressSpace::Handle => Term::Resource(global),
                _ => {
                    self.globals.insert(global);
                    Term::Code(format!("g{}", global.index()))
                }
            },
            Expression::FunctionArgument(place) => match self.resources.get(place as usize) {
                Some(&Some(global)) => Term::Resource(global),
                _ => Term::Code(format!("a{place}")),
            },
            Expression::AccessIndex { base, index } => match self.term_of(base)? {
                Term::Uniform(place) => Term::Uniform(place.member(index, module)),
                _ => Term::Code(self.member(base, index)?),
            },
            Expression::Access { base, index } => match (self.term_of(base)?, self.code_of(index)?) {
                (Term::Uniform(place), index) => Term::Uniform(place.element(&index, module)?),
                // Godot complains of an index into anything but a variable.
                (_, index) if *self.type_of(base) == VEC4 => {
                    Term::Code(format!("part_of({}, int({index}))", self.code_of(base)?))
                }
                (_, index) => Term::Code(format!("{}[int({index})]", self.code_of(base)?)),
            },
            Expression::Load { pointer } => match self.term_of(pointer)? {
                Term::Uniform(place) => Term::Code(place.load(self.writer)?),
                other => other,
            },
            _ => Term::Code(self.value(handle)?),
        })
    }

    fn member(&mut self, base: Id, index: u32) -> Result<String, Failure> {
        let inner = match self.type_of(base) {
            TypeInner::Pointer { base, .. } => &self.writer.module.types[*base].inner,
            inner => inner,
        };
        let base = self.code_of(base)?;
        Ok(match inner {
            TypeInner::Struct { .. } => format!("{base}.m{index}"),
            TypeInner::Vector { .. } | TypeInner::ValuePointer { .. } => {
                format!("{base}.{}", &"xyzw"[index as usize..][..1])
            }
            _ => format!("{base}[{index}]"),
        })
    }

    fn list(&mut self, handles: impl IntoIterator<Item = Id>) -> Result<String, Failure> {
        Ok(handles.into_iter().map(|handle| self.code_of(handle)).collect::<Result<Vec<_>, _>>()?.join(", "))
    }

    fn constant(&self, expressions: &Arena<Expression>, handle: Id) -> Result<String, Failure> {
        let module = self.writer.module;
        match expressions[handle] {
            Expression::Literal(own) => literal(own),
            Expression::Constant(own) => self.constant(&module.global_expressions, module.constants[own].init),
            Expression::ZeroValue(ty) => self.writer.zero(ty),
            Expression::Splat { size, value } => {
                let Expression::Literal(own) = expressions[value] else { return Err(lacking(&expressions[value])) };
                Ok(format!("{}({})", name_of(&TypeInner::Vector { size, scalar: own.scalar() })?, literal(own)?))
            }
            Expression::Compose { ty, ref components } => {
                let parts: Result<Vec<_>, _> =
                    components.iter().map(|part| self.constant(expressions, *part)).collect();
                Ok(format!("{}({})", self.writer.type_name(ty)?, parts?.join(", ")))
            }
            ref other => Err(lacking(other)),
        }
    }

    fn value(&mut self, handle: Id) -> Result<String, Failure> {
        let is_vector = |inner: &TypeInner| matches!(inner, TypeInner::Vector { .. });
        Ok(match self.function.expressions[handle] {
            Expression::LocalVariable(local) => format!("l{}", local.index()),
            Expression::Compose { ref components, .. } => {
                format!("{}({})", self.type_name_of(handle)?, self.list(components.iter().copied())?)
            }
            Expression::Splat { value: expr, .. } | Expression::As { expr, convert: Some(_), .. } => {
                format!("{}({})", self.type_name_of(handle)?, self.code_of(expr)?)
            }
            Expression::As { expr, kind: ScalarKind::Uint, .. } => format!("floatBitsToUint({})", self.code_of(expr)?),
            Expression::Swizzle { size, vector, pattern } => {
                let letters: String =
                    pattern[..size as usize].iter().map(|&own| ['x', 'y', 'z', 'w'][own as usize]).collect();
                format!("{}.{letters}", self.code_of(vector)?)
            }
            Expression::Unary { op, expr } => match (op, self.code_of(expr)?) {
                (UnaryOperator::Negate, code) => format!("(-{code})"),
                (UnaryOperator::BitwiseNot, code) => format!("(~{code})"),
                (UnaryOperator::LogicalNot, code) if is_vector(self.type_of(expr)) => format!("not({code})"),
                (UnaryOperator::LogicalNot, code) => format!("(!{code})"),
            },
            Expression::Binary { op, left, right } => self.binary(op, left, right)?,
            Expression::Select { condition, accept, reject } if is_vector(self.type_of(condition)) => {
                format!("mix({})", self.list([reject, accept, condition])?)
            }
            Expression::Select { condition, accept, reject } => match &*self.code_of(condition)? {
                "true" => self.code_of(accept)?,
                "false" => self.code_of(reject)?,
                test => format!("({test} ? {} : {})", self.code_of(accept)?, self.code_of(reject)?),
            },
            Expression::Derivative { axis: DerivativeAxis::X, expr, .. } => format!("dFdx({})", self.code_of(expr)?),
            Expression::Derivative { axis: DerivativeAxis::Y, expr, .. } => format!("dFdy({})", self.code_of(expr)?),
            Expression::Relational { fun: RelationalFunction::All, argument } => {
                format!("all({})", self.code_of(argument)?)
            }
            Expression::Relational { fun: RelationalFunction::Any, argument } => {
                format!("any({})", self.code_of(argument)?)
            }
            Expression::Math { fun, arg, arg1, arg2, .. } => {
                maths(fun, &self.list([arg].into_iter().chain(arg1).chain(arg2))?)?
            }
            Expression::ImageSample { image, coordinate, level, .. } => match level {
                SampleLevel::Auto => format!("texture({})", self.list([image, coordinate])?),
                SampleLevel::Bias(bias) => format!("texture({})", self.list([image, coordinate, bias])?),
                SampleLevel::Gradient { x, y } => format!("textureGrad({})", self.list([image, coordinate, x, y])?),
                other => return Err(lacking(other)),
            },
            Expression::ImageLoad { image, coordinate, .. } => {
                match (&*self.code_of(image)?, self.code_of(coordinate)?) {
                    ("clipmap", at) => {
                        format!(
                            "texelFetch(clipmap, ivec3(ivec2({at}) % ivec2({}, {1}), int({at}.y) / {1}), 0)",
                            CLIPMAP[0], CLIPMAP[1]
                        )
                    }
                    (name, at) => format!("texelFetch({name}, ivec2({at}), 0)"),
                }
            }
            Expression::ImageQuery { image, query: ImageQuery::Size { .. } } => match &*self.code_of(image)? {
                // On Mobile, Godot scales whatever a function gives of the screen, even its size.
                "scene_color_texture" => format!("uvec2(table_at(header + {CALL_TEXELS}).zw)"),
                name => format!("uvec2(textureSize({name}, 0))"),
            },
            _ => self.constant(&self.function.expressions, handle)?,
        })
    }

    fn binary(&mut self, op: BinaryOperator, left: Id, right: Id) -> Result<String, Failure> {
        use BinaryOperator::*;
        let (inner, [a, b]) = (self.type_of(left), [self.code_of(left)?, self.code_of(right)?]);
        let is_truth = *inner == TypeInner::Scalar(Scalar::BOOL);
        let (symbol, of_vectors) = match op {
            Add => ("+", None),
            Subtract => ("-", None),
            Multiply => ("*", None),
            Divide => ("/", None),
            Modulo if inner.scalar_kind() == Some(ScalarKind::Float) => return Err(lacking("`%` of floats")),
            Modulo => ("%", None),
            Equal => ("==", Some("equal")),
            NotEqual => ("!=", Some("notEqual")),
            Less => ("<", Some("lessThan")),
            LessEqual => ("<=", Some("lessThanEqual")),
            Greater => (">", Some("greaterThan")),
            GreaterEqual => (">=", Some("greaterThanEqual")),
            And | LogicalAnd if is_truth => ("&&", None),
            InclusiveOr | LogicalOr if is_truth => ("||", None),
            And | LogicalAnd => ("&", None),
            InclusiveOr | LogicalOr => ("|", None),
            ExclusiveOr => ("^", None),
            ShiftLeft => ("<<", None),
            ShiftRight => (">>", None),
        };
        Ok(match of_vectors.filter(|_| matches!(inner, TypeInner::Vector { .. })) {
            Some(function) => format!("{function}({a}, {b})"),
            None => format!("({a} {symbol} {b})"),
        })
    }
}

fn maths(function: MathFunction, arguments: &str) -> Result<String, Failure> {
    use MathFunction::*;
    let name = match function {
        Saturate => return Ok(format!("clamp({arguments}, 0.0, 1.0)")),
        Atan2 => "atan".into(),
        Round => "roundEven".into(),
        Abs | Min | Max | Clamp | Cos | Sin | Tan | Atan | Ceil | Floor | Fract | Trunc | Exp | Exp2 | Log | Log2
        | Pow | Dot | Cross | Distance | Length | Normalize | Sign | Mix | Step | SmoothStep | Sqrt | InverseSqrt
        | Transpose => format!("{function:?}").to_lowercase(),
        other => return Err(lacking(other)),
    };
    Ok(format!("{name}({arguments})"))
}
