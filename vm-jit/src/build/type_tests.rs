//! `checkcast` and `instanceof`.

use super::checks::Comparison;
use super::{Builder, Flow};
use crate::ir::*;
use crate::runtime::Helper;
use vm_classfile::{Instruction, Kind};
use vm_core::ClassRef;
use vm_core::profile::Surprises;

impl Builder<'_> {
    pub(super) fn is_subtype(&mut self, class: Value, target: Value) -> Comparison {
        if self.graph.known_class(target).is_some_and(|target| target.is_leaf()) {
            return (Test::EQUAL, class, target);
        }
        let answer = self.pure(Op::IsSubtype, Kind::Int, &[class, target]);
        self.is_true(answer)
    }

    /// Whether a non-null object is an instance of `target`.
    pub(super) fn is_instance(&mut self, object: Value, target: ClassRef) -> Comparison {
        if let Some(answer) = self.graph[object].stamp.is_instance_of(target) {
            let answer = self.graph.int(answer.into());
            return self.is_true(answer);
        }
        let (class, target) = (self.class_of(object), self.graph.class(target));
        self.is_subtype(class, target)
    }

    pub(super) fn type_test(&mut self, instruction: Instruction, target: Option<ClassRef>) -> Flow {
        let is_cast = matches!(instruction, Instruction::CheckCast(_));
        let mut object = self.peek(1);
        if is_cast && target.is_some_and(|target| self.graph[object].stamp.is_instance_of(target) == Some(true)) {
            return Ok(());
        }
        if let Some(target) = target {
            object = self.bet_on_tested_object(object, target)?;
        }
        let on_object = |builder: &mut Self| {
            let object = builder.refine(object, Stamp::default().non_null());
            match target {
                None => builder.unresolved(instruction),
                Some(target) if is_cast => builder.cast(object, target).map(|cast| builder.replace_operands(1, cast)),
                Some(target) => {
                    let (test, left, right) = builder.is_instance(object, target);
                    let answer = builder.boolean(test, left, right);
                    builder.replace_operands(1, answer);
                    Ok(())
                }
            }
        };
        let on_null = |builder: &mut Self| {
            let zero = builder.graph.int(0);
            builder.replace_operands(1, if is_cast { object } else { zero });
            Ok(())
        };
        let (test, left, right) = self.is_not_null(object);
        let [is_object, is_null] = self.fork(test, left, right, 0.9);
        let paths = [self.follow(is_object, on_object), self.follow(is_null, on_null)].into_iter().flatten().collect();
        if !is_cast {
            return self.join_or_thread(paths);
        }
        self.join(paths)?;
        target.inspect(|&target| _ = self.refine(self.peek(1), Stamp::of(target)));
        Ok(())
    }

    /// Bets that the object is not null, and of the one class seen here if a test for that is cheaper or says more.
    fn bet_on_tested_object(&mut self, object: Value, target: ClassRef) -> Flow<Value> {
        let Some(site) = self.sites().first().filter(|site| site.nulls.get() == 0 && self.may_bet(Surprises::CLASS))
        else {
            return Ok(object);
        };
        let (classes, others) = site.classes();
        if classes.is_empty() || self.graph.bits(object) == Some(0) {
            return Ok(object);
        }
        let object = self.guard_non_null(object, Surprises::CLASS)?;
        match classes[..] {
            [(only, _)] if others == 0 && !target.is_leaf() && self.is_possible_class(object, only) => {
                self.guard_class(object, only)
            }
            _ => Ok(object),
        }
    }

    /// Whether a bet on `class` is worth making: the profile also has what other callers passed.
    pub(super) fn is_possible_class(&self, object: Value, class: ClassRef) -> bool {
        let stamp = self.graph[object].stamp;
        !stamp.is_exact && stamp.class.is_none_or(|known| class.is_subtype_of(known))
    }

    fn cast(&mut self, object: Value, target: ClassRef) -> Flow<Value> {
        let is_instance = self.is_instance(object, target);
        let details = [self.class_of(object), self.graph.class(target)];
        self.check(is_instance, (object, Stamp::of(target)), Helper::ThrowClassCast, &details)
    }
}
