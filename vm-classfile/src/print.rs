//! Listings in the manner of `javap -v`. Any class that parses can be printed, verified or not.

use std::fmt::{self, Display, Formatter, from_fn};

use crate::{AccessFlags, Bci, ClassFile, Code, Constant, ConstantPool, Instruction, Member, MemberRef};

const HANDLE_KINDS: [&str; 9] = [
    "getField",
    "getStatic",
    "putField",
    "putStatic",
    "invokeVirtual",
    "invokeStatic",
    "invokeSpecial",
    "newInvokeSpecial",
    "invokeInterface",
];

// What each access flag is called, from the lowest bit; `-` where it has no meaning.
const CLASS_FLAGS: &str = "public - - - final super - - - interface abstract - synthetic annotation enum module";
const FIELD_FLAGS: &str = "public private protected static final - volatile transient - - - - synthetic - enum";
const METHOD_FLAGS: &str =
    "public private protected static final synchronized bridge varargs native - abstract strict synthetic";

/// The whole class: its header, constant pool, bootstrap methods, fields and methods.
pub fn class(class: &ClassFile<'_>) -> impl Display {
    from_fn(move |f| {
        writeln!(f, "class {}", class.name)?;
        writeln!(f, "  version: {}.{}", class.major, class.minor)?;
        writeln!(f, "  flags: {}", flags(class.flags, CLASS_FLAGS))?;
        class.super_name.iter().try_for_each(|name| writeln!(f, "  extends: {name}"))?;
        class.interfaces.iter().try_for_each(|name| writeln!(f, "  implements: {name}"))?;
        class.source_file().iter().try_for_each(|name| writeln!(f, "  source: {name}"))?;
        let pool = &class.pool;
        let usable = pool.indices().filter(|&index| pool.get(index) != Constant::Unusable);
        let constants = usable.map(|index| format!("{:>6} = {}", format!("#{index}"), constant(pool, index)));
        section(f, "Constant pool:", constants)?;
        let bootstraps = class.bootstrap_entries().enumerate().map(|(number, (handle, arguments))| {
            let arguments: String = arguments.values().map(|index| format!(" #{index}")).collect();
            format!("{number:>6}: {}{arguments}", constant(pool, handle))
        });
        section(f, "Bootstrap methods:", bootstraps)?;
        for field in &class.fields {
            writeln!(f, "\nfield {}:{}\n  flags: {}", field.name, field.descriptor, flags(field.flags, FIELD_FLAGS))?;
            field
                .constant_value(pool)
                .iter()
                .try_for_each(|&index| writeln!(f, "  value: {}", constant(pool, index)))?;
        }
        class.methods.iter().try_for_each(|member| write!(f, "\n{}", method(class, member)))
    })
}

/// One method: its bytecode, then its exception, line and local variable tables.
pub fn method(class: &ClassFile<'_>, method: &Member<'_>) -> impl Display {
    from_fn(move |f| {
        let pool = &class.pool;
        writeln!(f, "method {}{}\n  flags: {}", method.name, method.descriptor, flags(method.flags, METHOD_FLAGS))?;
        method.exceptions(pool).iter().try_for_each(|&index| writeln!(f, "  throws: {}", pool.class_name(index)))?;
        method.code(pool).map_or(Ok(()), |body| code(pool, &body).fmt(f))
    })
}

/// A method's body, which may be one that had its subroutines inlined.
pub fn code(pool: &ConstantPool<'_>, code: &Code<'_>) -> impl Display {
    from_fn(move |f| {
        writeln!(f, "  Code: stack={}, locals={}", code.max_stack, code.max_locals)?;
        let starts = std::iter::successors(Some(Bci(0)), |&bci| code.try_decode(bci).map(|(_, next)| next));
        for bci in starts.take_while(|&bci| bci < code.end()) {
            writeln!(f, "{bci:>8}: {}", instruction(pool, code, bci))?;
        }
        let handlers = code.handlers().map(|row| {
            let caught = if row.catch_type == 0 { "any".into() } else { pool.class_name(row.catch_type) };
            format!("{:>8} {:>5} {:>7}  {caught}", row.start, row.end, row.target)
        });
        section(f, "  Exception table:\n    from    to  target  type", handlers)?;
        let lines = code.line_numbers(pool).map(|row| format!("    line {}: {}", row.line, row.start));
        section(f, "  LineNumberTable:", lines)?;
        let variables = code
            .local_variables(pool)
            .map(|row| format!("{:>8} {:>5} {:>5}  {}:{}", row.start, row.end, row.slot, row.name, row.descriptor));
        section(f, "  LocalVariableTable:\n    from    to  slot  variable", variables)
    })
}

/// The instruction at `bci` on one line, with any constant that it names.
pub fn instruction(pool: &ConstantPool<'_>, code: &Code<'_>, bci: Bci) -> impl Display {
    use Instruction::*;
    from_fn(move |f| {
        let Some((instruction, next)) = code.try_decode(bci) else { return f.write_str("<malformed>") };
        match code.mnemonic(bci) {
            "wide" => write!(f, "{}_w", code.mnemonic(Bci(bci.0 + 1)))?,
            mnemonic => f.write_str(mnemonic)?,
        }
        match instruction {
            _ if next.0 == bci.0 + 1 => Ok(()),
            Int(value) => write!(f, " {value}"),
            Load(_, slot) | Store(_, slot) | Ret(slot) => write!(f, " {slot}"),
            Increment(slot, amount) => write!(f, " {slot}, {amount}"),
            IfZero(_, _, target) | IfCompare(_, _, target) | Goto(target) | Jsr(target) => write!(f, " {target}"),
            Switch(switch) => {
                f.write_str(" { ")?;
                switch.cases().try_for_each(|(key, target)| write!(f, "{key}: {target}, "))?;
                write!(f, "default: {} }}", switch.default)
            }
            NewPrimitiveArray(element) => write!(f, " {}", element.java_name()),
            NewMultiArray(index, count) => write!(f, " #{index}, {count} // {}", constant(pool, index)),
            LoadConstant(index)
            | GetStatic(index)
            | PutStatic(index)
            | GetField(index)
            | PutField(index)
            | Invoke(_, index)
            | InvokeDynamic(index)
            | New(index)
            | NewReferenceArray(index)
            | CheckCast(index)
            | InstanceOf(index) => write!(f, " #{index} // {}", constant(pool, index)),
            _ => Ok(()),
        }
    })
}

/// A constant's kind and value.
pub fn constant(pool: &ConstantPool<'_>, index: u16) -> impl Display {
    let member = |MemberRef { class, name, descriptor }| format!("{}.{name}:{descriptor}", pool.class_name(class));
    from_fn(move |f| match pool.get(index) {
        Constant::Unusable => f.write_str("<unusable>"),
        Constant::Utf8(text) => write!(f, "Utf8 {text:?}"),
        Constant::Integer(value) => write!(f, "int {value}"),
        Constant::Float(value) => write!(f, "float {value:?}"),
        Constant::Long(value) => write!(f, "long {value}"),
        Constant::Double(value) => write!(f, "double {value:?}"),
        Constant::Class(name) => write!(f, "class {name}"),
        Constant::String(text) => write!(f, "String {text:?}"),
        Constant::Field(field) => write!(f, "Field {}", member(field)),
        Constant::Method(method) => write!(f, "Method {}", member(method)),
        Constant::InterfaceMethod(method) => write!(f, "InterfaceMethod {}", member(method)),
        Constant::NameAndType { name, descriptor } => write!(f, "NameAndType {name}:{descriptor}"),
        Constant::MethodHandle { kind, member: target } => {
            let kind = HANDLE_KINDS.get(usize::from(kind.wrapping_sub(1))).unwrap_or(&"unknown");
            write!(f, "MethodHandle REF_{kind} {}", member(pool.member(target)))
        }
        Constant::MethodType(descriptor) => write!(f, "MethodType {descriptor}"),
        Constant::Dynamic(it) => write!(f, "Dynamic {}:{}:{}", it.bootstrap, it.name, it.descriptor),
        Constant::InvokeDynamic(it) => write!(f, "InvokeDynamic {}:{}:{}", it.bootstrap, it.name, it.descriptor),
        Constant::Module => write!(f, "Module {}", pool.utf8(pool.link(index))),
        Constant::Package => write!(f, "Package {}", pool.utf8(pool.link(index))),
    })
}

fn flags(flags: AccessFlags, names: &str) -> impl Display {
    from_fn(move |f| {
        write!(f, "({:#06x})", flags.bits())?;
        let mut set = names.split(' ').enumerate().filter(|&(bit, name)| flags.bits() >> bit & 1 == 1 && name != "-");
        set.try_for_each(|(_, name)| write!(f, " {name}"))
    })
}

/// Writes nothing if there are no rows.
fn section(f: &mut Formatter<'_>, heading: &str, rows: impl Iterator<Item = String>) -> fmt::Result {
    let mut rows = rows.peekable();
    if rows.peek().is_some() {
        writeln!(f, "{heading}")?;
    }
    rows.try_for_each(|row| writeln!(f, "{row}"))
}
