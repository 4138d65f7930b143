//! Declarators: the pointers, arrays and functions around a name.
use super::specifier::Specifiers;
use crate::{
    parser::{DEEPEST, Parsed, Parser},
    scope::Meaning,
    tree::Expr,
    types::{Form, Prototype, Qualifiers, Type},
};
use oldiron_c_ir::Value;
use oldiron_cpp::{Position, Token, name::*};
use std::rc::Rc;

const MOST_PARAMETERS: usize = 4096;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Naming {
    Required,
    Optional,
    Absent,
}

pub struct Declarator {
    /// Spelled as nothing if there is none.
    pub name: Token,
    pub ty: Type,
    /// Those of the function that is being declared, if one is.
    pub parameters: Vec<Parameter>,
}

#[derive(Clone, Copy)]
pub struct Parameter {
    pub name: Token,
    pub ty: Type,
    pub is_register: bool,
    /// The first token of its declaration, if the lengths in that must be evaluated on entry.
    varies_at: Option<usize>,
}

enum Step {
    Pointer(Qualifiers),
    Array(Option<u32>),
    Varying(Expr),
    Function(Option<Rc<Prototype>>, Vec<Parameter>),
}

impl Parser<'_> {
    pub fn type_name(&mut self) -> Parsed<Type> {
        let specifiers = self.specifiers()?;
        Ok(self.declarator(specifiers.ty, Naming::Absent)?.ty)
    }

    pub fn declarator(&mut self, mut ty: Type, naming: Naming) -> Parsed<Declarator> {
        let mut steps = Vec::new();
        let name = self.steps(naming, &mut steps)?;
        if self.types.depth(ty) + steps.len() > DEEPEST {
            return Err(self.give_up(
                name.position,
                format!("this type is more than {DEEPEST} deep"),
            ));
        }
        let mut parameters = Vec::new();
        for step in steps.into_iter().rev() {
            ty = match step {
                Step::Pointer(qualifiers) => {
                    let pointer = self.types.pointer_to(ty);
                    self.types.qualified(pointer, qualifiers)
                }
                Step::Varying(length) => self.varying_array(ty, length)?,
                Step::Array(Some(length)) if self.types.is_varying(ty) => {
                    let length = self.integer(length.into(), Type::UNSIGNED, name.position);
                    self.varying_array(ty, length)?
                }
                Step::Array(length) => self.array_of(ty, length, name.position)?,
                Step::Function(..) if self.types.is_function(ty) || self.types.is_array(ty) => {
                    let message = format!("a function cannot return {}", self.described(ty));
                    return Err(self.error(name.position, message));
                }
                Step::Function(prototype, listed) => {
                    parameters = listed;
                    self.types.intern(Form::Function(ty.plain(), prototype))
                }
            };
        }
        Ok(Declarator {
            name,
            ty,
            parameters,
        })
    }

    fn array_of(&mut self, element: Type, length: Option<u32>, position: Position) -> Parsed<Type> {
        // Old programs declare arrays of structures that they define later, or never.
        let may_be_incomplete = self.types.record(element).is_some()
            || self.types.is_varying(element)
            || self.is_traditional() && self.types.is_array(element);
        if !may_be_incomplete {
            self.extent_of(element, position)?;
        }
        Ok(self.types.intern(Form::Array(element, length)))
    }

    /// Collects the steps from the name outwards, and returns the name.
    fn steps(&mut self, naming: Naming, steps: &mut Vec<Step>) -> Parsed<Token> {
        let mut pointers = Vec::new();
        while self.eat(STAR) {
            pointers.push(Step::Pointer(self.qualifiers()));
        }
        let opens_parameters =
            |this: &Self| this.peek_at(1).name == CLOSE_PAREN || this.starts_declaration_at(1);
        let mut name = self.peek();
        if self.is(OPEN_PAREN) && (naming == Naming::Required || !opens_parameters(self)) {
            self.take();
            name = self.nested(|this| this.steps(naming, steps))?;
            self.expect(CLOSE_PAREN)?;
        } else if naming == Naming::Required
            || naming == Naming::Optional && Self::is_identifier(name)
        {
            self.identifier()?;
        } else {
            name.name = EMPTY;
        }
        loop {
            steps.push(if self.eat(OPEN_BRACKET) {
                self.nested(Self::array_length)?
            } else if self.eat(OPEN_PAREN) {
                self.nested(|this| this.scoped(Self::parameter_list))?
            } else {
                break;
            });
        }
        steps.extend(pointers.into_iter().rev());
        Ok(name)
    }

    fn array_length(&mut self) -> Parsed<Step> {
        self.qualifiers();
        self.eat(STATIC);
        self.qualifiers();
        let position = self.peek().position;
        if self.is(STAR) && self.peek_at(1).name == CLOSE_BRACKET && self.open_prototypes > 0 {
            self.at += 2;
            return Ok(Step::Varying(self.integer(0, Type::INT, position)));
        }
        if self.eat(CLOSE_BRACKET) {
            return Ok(Step::Array(None));
        }
        let expr = self.assignment()?;
        self.expect(CLOSE_BRACKET)?;
        let Some(Value::Int(length)) = self.tree.constant(expr) else {
            return Ok(Step::Varying(expr));
        };
        let length = self.types.machine(self.tree[expr].ty).wrap(length);
        let length = u32::try_from(length)
            .map_err(|_| self.error(position, format!("an array cannot have {length} elements")))?;
        Ok(Step::Array(Some(length)))
    }

    /// An old parameter may have a typedef's name, so only what follows the list can tell.
    fn starts_old_definition(&self) -> bool {
        let is_name =
            |distance| Self::is_identifier(self.peek_at(distance)) && !self.is_keyword_at(distance);
        let mut last = 0;
        while is_name(last) && self.peek_at(last + 1).name == COMMA {
            last += 2;
        }
        is_name(last)
            && self.peek_at(last + 1).name == CLOSE_PAREN
            && self.starts_declaration_at(last + 2)
            && self.is_traditional()
    }

    fn parameter_list(&mut self) -> Parsed<Step> {
        let is_prototype = self.starts_declaration() && !self.starts_old_definition();
        let (mut parameters, mut is_variadic) = (Vec::<Parameter>::new(), false);
        while !(parameters.is_empty() && self.is(CLOSE_PAREN)) {
            if is_prototype && self.eat(ELLIPSIS) {
                is_variadic = true;
                break;
            }
            if parameters.len() == MOST_PARAMETERS {
                let message = format!("more than {MOST_PARAMETERS} parameters");
                return Err(self.give_up(self.peek().position, message));
            }
            parameters.push(match is_prototype {
                true => self.typed_parameter()?,
                false => Parameter {
                    name: self.identifier()?,
                    ty: Type::INT,
                    is_register: false,
                    varies_at: None,
                },
            });
            if !self.eat(COMMA) {
                break;
            }
        }
        if let (true, Some(last)) = (
            Self::is_identifier(self.peek()) || self.is(STAR),
            parameters.last(),
        ) {
            let message = format!("{} is not the name of a type", self.quoted(last.name.name));
            return Err(self.error(last.name.position, message));
        }
        self.expect(CLOSE_PAREN)?;
        if matches!(parameters[..], [only] if only.ty.is_void() && only.name.name == EMPTY) {
            parameters.clear();
        }
        let prototype = is_prototype.then(|| {
            Rc::new(Prototype {
                parameters: parameters
                    .iter()
                    .map(|parameter| parameter.ty.plain())
                    .collect(),
                is_variadic,
            })
        });
        Ok(Step::Function(prototype, parameters))
    }

    fn typed_parameter(&mut self) -> Parsed<Parameter> {
        if !self.starts_declaration() && !Self::is_identifier(self.peek()) {
            return Err(self.expected("a parameter"));
        }
        self.open_prototypes += 1;
        let parameter = self.lone_parameter();
        self.open_prototypes -= 1;
        let parameter = parameter?;
        if parameter.name.name != EMPTY {
            // It is not evaluated here.
            self.bind(parameter.name, Meaning::Object(parameter.ty, Value::Int(0)));
        }
        Ok(parameter)
    }

    fn lone_parameter(&mut self) -> Parsed<Parameter> {
        let (start, specifiers) = (self.at, self.specifiers()?);
        let Declarator { name, ty, .. } = self.declarator(specifiers.ty, Naming::Optional)?;
        Ok(Parameter {
            varies_at: self.types.has_varying(ty).then_some(start),
            ..self.parameter(specifiers, name, ty)
        })
    }

    /// Reads a parameter again at its function's entry, if it has lengths to evaluate.
    pub fn with_lengths(&mut self, parameter: Parameter) -> Parsed<Parameter> {
        let Some(start) = parameter.varies_at else {
            return Ok(parameter);
        };
        let resume = std::mem::replace(&mut self.at, start);
        let parameter = self.lone_parameter();
        self.at = resume;
        parameter
    }

    pub fn parameter(&mut self, specifiers: Specifiers, name: Token, ty: Type) -> Parameter {
        Parameter {
            name,
            ty: self.decayed(ty).unwrap_or(ty),
            is_register: specifiers.class == Some(REGISTER),
            varies_at: None,
        }
    }
}
