//! Which method is which intrinsic.

use vm_classfile::{BasicType, Member, Utf8};

#[derive(Clone, Copy, PartialEq, Eq, Debug, Hash)]
pub enum MemoryOrder {
    Plain,
    /// Opaque, acquire or release: what a plain access is on x86-64, if the compiler leaves it in place.
    Ordered,
    Volatile,
}

/// What a method of `Unsafe` does at an object and an offset.
#[derive(Clone, Copy, PartialEq, Eq, Debug, Hash)]
pub enum Access {
    Get(MemoryOrder),
    Put(MemoryOrder),
    CompareAndSet,
    CompareAndExchange,
    GetAndAdd,
    GetAndSet,
}

macro_rules! intrinsics {
    ($($class:literal { $($variant:ident: $($name:literal $descriptor:literal)|+,)* })*) => {
        #[derive(Clone, Copy, PartialEq, Eq, Debug, Hash)]
        pub enum Intrinsic {
            $($($variant,)*)*
            Unsafe(Access, BasicType),
        }

        /// An empty descriptor matches any.
        fn listed(class: Utf8) -> &'static [(&'static str, &'static str, Intrinsic)] {
            match std::str::from_utf8(&class) {
                $(Ok($class) => &[$($(($name, $descriptor, Intrinsic::$variant),)+)*],)*
                _ => &[],
            }
        }
    };
}

intrinsics! {
    "java/lang/invoke/MethodHandle" {
        InvokeBasic: "invokeBasic" "",
        LinkToStatic: "linkToStatic" "",
        LinkToSpecial: "linkToSpecial" "",
        LinkToVirtual: "linkToVirtual" "",
        LinkToInterface: "linkToInterface" "",
    }
    "java/lang/invoke/MethodHandleImpl" {
        IsCompileConstant: "isCompileConstant" "",
        ProfileBoolean: "profileBoolean" "",
    }
    "java/lang/Object" {
        InitObject: "<init>" "",
        GetClass: "getClass" "",
        HashCode: "hashCode" "",
        Clone: "clone" "",
    }
    "java/lang/Class" {
        IsInstance: "isInstance" "",
        IsAssignableFrom: "isAssignableFrom" "",
        IsArray: "isArray" "",
        IsPrimitive: "isPrimitive" "",
        IsInterface: "isInterface" "",
        Superclass: "getSuperclass" "",
        Cast: "cast" "",
    }
    "java/lang/System" {
        ArrayCopy: "arraycopy" "",
        IdentityHashCode: "identityHashCode" "",
        NanoTime: "nanoTime" "",
        CurrentTimeMillis: "currentTimeMillis" "",
    }
    "java/lang/Thread" {
        CurrentThread: "currentThread" "",
        CurrentCarrierThread: "currentCarrierThread" "",
    }
    "java/lang/ref/Reference" {
        ReachabilityFence: "reachabilityFence" "",
        RefersTo: "refersTo0" "",
    }
    "jdk/internal/reflect/Reflection" {
        CallerClass: "getCallerClass" "",
    }
    "java/lang/reflect/Array" {
        NewArray: "newArray" "",
        ArrayLength: "getLength" "",
    }
    "java/lang/Float" {
        FloatToBits: "floatToRawIntBits" "",
        BitsToFloat: "intBitsToFloat" "",
    }
    "java/lang/Double" {
        DoubleToBits: "doubleToRawLongBits" "",
        BitsToDouble: "longBitsToDouble" "",
    }
    "java/lang/Integer" {
        BoxInt: "valueOf" "(I)Ljava/lang/Integer;",
        IntBitCount: "bitCount" "",
        IntLeadingZeros: "numberOfLeadingZeros" "",
        IntTrailingZeros: "numberOfTrailingZeros" "",
        IntReverseBytes: "reverseBytes" "",
        IntDivideUnsigned: "divideUnsigned" "",
        IntRemainderUnsigned: "remainderUnsigned" "",
        IntRotateLeft: "rotateLeft" "",
        IntRotateRight: "rotateRight" "",
    }
    "java/lang/Long" {
        BoxLong: "valueOf" "(J)Ljava/lang/Long;",
        LongBitCount: "bitCount" "",
        LongLeadingZeros: "numberOfLeadingZeros" "",
        LongTrailingZeros: "numberOfTrailingZeros" "",
        LongReverseBytes: "reverseBytes" "",
        LongDivideUnsigned: "divideUnsigned" "",
        LongRemainderUnsigned: "remainderUnsigned" "",
        LongRotateLeft: "rotateLeft" "",
        LongRotateRight: "rotateRight" "",
    }
    "java/lang/Math" {
        Min: "min" "",
        Max: "max" "",
        Abs: "abs" "",
        Sqrt: "sqrt" "",
        Floor: "floor" "",
        Ceil: "ceil" "",
        Rint: "rint" "",
        Round: "round" "",
        MultiplyExact: "multiplyExact" "(JJ)J",
        FusedMultiplyAdd: "fma" "(DDD)D",
        FloatFusedMultiplyAdd: "fma" "(FFF)F",
        MultiplyHigh: "multiplyHigh" "",
        UnsignedMultiplyHigh: "unsignedMultiplyHigh" "",
        Sin: "sin" "",
        Cos: "cos" "",
        Tan: "tan" "",
        Tanh: "tanh" "",
        Cbrt: "cbrt" "",
        Exp: "exp" "",
        Log: "log" "",
        Log10: "log10" "",
        Pow: "pow" "",
    }
    "java/lang/StrictMath" {
        StrictSqrt: "sqrt" "",
    }
    "jdk/internal/util/Preconditions" {
        CheckIndex: "checkIndex" "(IILjava/util/function/BiFunction;)I",
    }
    "java/lang/StringUTF16" {
        GetUtf16Char: "getChar" "([BI)C",
        PutUtf16Char: "putChar" "([BII)V",
        Utf16Equals: "equals" "([B[B)Z",
        CompareUtf16: "compareValues" "([B[BII)I",
        IndexOfUtf16Char: "indexOfChar" "([BIII)I",
        IndexOfUtf16: "indexOfUnsafe" "([BI[BII)I",
        IndexOfMixed: "indexOfLatin1Unsafe" "([BI[BII)I",
        CompressChars: "compress" "([CI[BII)I",
        CompressUtf16: "compress" "([BI[BII)I",
        GetUtf16Chars: "getChars" "([BII[CI)V",
        HashUtf16: "hashCode" "([B)I",
    }
    "java/lang/StringLatin1" {
        Latin1Equals: "equals" "([B[B)Z",
        CompareWholeLatin1: "compareTo" "([B[B)I",
        CompareLatin1: "compareTo" "([B[BII)I",
        CompareMixed: "compareToUTF16Values" "([B[BII)I",
        IndexOfLatin1Char: "indexOfChar" "([BIII)I",
        IndexOfLatin1: "indexOf" "([BI[BII)I",
        InflateToChars: "inflate" "([BI[CII)V",
        InflateToUtf16: "inflate" "([BI[BII)V",
        HashLatin1: "hashCode" "([B)I",
    }
    "java/lang/StringCoding" {
        HasNegatives: "hasNegatives" "([BII)Z",
        CountPositives: "countPositives" "([BII)I",
        EncodeUtf16AsLatin1: "implEncodeISOArray" "([BI[BII)I",
        EncodeCharsAsAscii: "implEncodeAsciiArray" "([CI[BII)I",
    }
    "sun/nio/cs/ISO_8859_1$Encoder" {
        EncodeCharsAsLatin1: "implEncodeISOArray" "([CI[BII)I",
    }
    "java/util/Arrays" {
        ArraysEqual: "equals" "([B[B)Z" | "equals" "([C[C)Z" | "equals" "([S[S)Z" | "equals" "([I[I)Z"
            | "equals" "([J[J)Z" | "equals" "([Z[Z)Z",
        Fill: "fill" "([BB)V" | "fill" "([CC)V" | "fill" "([SS)V" | "fill" "([II)V"
            | "fill" "([JJ)V" | "fill" "([ZZ)V" | "fill" "([FF)V" | "fill" "([DD)V",
        FillRange: "fill" "([BIIB)V" | "fill" "([CIIC)V" | "fill" "([SIIS)V" | "fill" "([IIII)V"
            | "fill" "([JIIJ)V" | "fill" "([ZIIZ)V" | "fill" "([FIIF)V" | "fill" "([DIID)V",
        HashBytes: "hashCode" "([B)I",
        HashChars: "hashCode" "([C)I",
        HashShorts: "hashCode" "([S)I",
        HashInts: "hashCode" "([I)I",
    }
    "java/util/DualPivotQuicksort" {
        SortInts: "sort" "([IIII)V",
        SortLongs: "sort" "([JIII)V",
        SortFloats: "sort" "([FIII)V",
        SortDoubles: "sort" "([DIII)V",
    }
    "jdk/internal/util/ArraysSupport" {
        HashRange: "vectorizedHashCode" "(Ljava/lang/Object;IIII)I",
        Mismatch: "vectorizedMismatch" "(Ljava/lang/Object;JLjava/lang/Object;JII)I",
    }
    "java/math/BigInteger" {
        BigMultiply: "implMultiplyToLen" "([II[II[I)[I",
        BigSquare: "implSquareToLen" "([II[II)[I",
        BigMultiplyAdd: "implMulAdd" "([I[IIII)I",
        MontgomeryMultiply: "implMontgomeryMultiply" "([I[I[IIJ[I)[I",
        MontgomerySquare: "implMontgomerySquare" "([I[IIJ[I)[I",
        BigShiftLeft: "shiftLeftImplWorker" "([I[IIII)V",
        BigShiftRight: "shiftRightImplWorker" "([I[IIII)V",
    }
    "java/util/Base64$Encoder" {
        EncodeBase64: "encode0" "([BII[B)I",
    }
    "java/util/Base64$Decoder" {
        DecodeBase64: "decode0" "([BII[B)I",
    }
    "java/util/zip/CRC32" {
        Crc32Byte: "update" "(II)I",
        Crc32Array: "updateBytes0" "(I[BII)I",
        Crc32Memory: "updateByteBuffer0" "(IJII)I",
    }
    "java/util/zip/CRC32C" {
        Crc32cArray: "updateBytes" "(I[BII)I",
        Crc32cMemory: "updateDirectByteBuffer" "(IJII)I",
    }
    "java/util/zip/Adler32" {
        Adler32Byte: "update" "(II)I",
        Adler32Array: "updateBytes" "(I[BII)I",
        Adler32Memory: "updateByteBuffer" "(IJII)I",
    }
    "sun/security/provider/MD5" {
        Md5: "implCompress0" "([BI)V",
    }
    "sun/security/provider/SHA" {
        Sha1: "implCompress0" "([BI)V",
    }
    "sun/security/provider/SHA2" {
        Sha256: "implCompress0" "([BI)V",
    }
    "sun/security/provider/SHA5" {
        Sha512: "implCompress0" "([BI)V",
    }
    "jdk/internal/misc/Unsafe" {
        AcquireFence: "loadFence" "",
        ReleaseFence: "storeFence" "" | "storeStoreFence" "",
        FullFence: "fullFence" "",
        AllocateInstance: "allocateInstance" "",
        CopyMemory: "copyMemory0" "",
        SetMemory: "setMemory0" "",
    }
}

/// Finds the intrinsics among the methods of one boot class.
#[derive(Clone, Copy)]
pub(crate) struct ClassIntrinsics {
    listed: &'static [(&'static str, &'static str, Intrinsic)],
    is_unsafe: bool,
}

impl ClassIntrinsics {
    pub fn find(self, method: &Member) -> Option<Intrinsic> {
        let matches = |&&(name, descriptor, _): &&(&str, &str, _)| {
            method.name == name && (descriptor.is_empty() || method.descriptor == descriptor)
        };
        let listed = self.listed.iter().find(matches).map(|&(.., intrinsic)| intrinsic).filter(suits_jdk);
        listed.or_else(|| self.is_unsafe.then(|| unsafe_access(method))?)
    }
}

/// Older JDKs allocate the product inside `implMultiplyToLen`, which a leaf cannot do. On them HotSpot has no `tanh` or
/// `cbrt` of its own either, so the last bits are those of the Java code.
fn suits_jdk(intrinsic: &Intrinsic) -> bool {
    use Intrinsic::*;
    !matches!(intrinsic, BigMultiply | Tanh | Cbrt) || crate::vm().host.jdk_version() >= 25
}

/// Reads a name such as `getIntVolatile` or `weakCompareAndSetLongRelease`.
fn unsafe_access(method: &Member) -> Option<Intrinsic> {
    use {Access::*, BasicType::*, MemoryOrder::*};
    const VERBS: [&str; 7] =
        ["getAndAdd", "getAndSet", "get", "put", "compareAndSet", "weakCompareAndSet", "compareAndExchange"];
    const TYPES: [(&str, BasicType); 9] = [
        ("Boolean", Boolean),
        ("Byte", Byte),
        ("Char", Char),
        ("Short", Short),
        ("Int", Int),
        ("Long", Long),
        ("Float", Float),
        ("Double", Double),
        ("Reference", Reference),
    ];
    // The forms that take a byte order, or only an address, are Java code that calls these.
    let parameters = method.descriptor.strip_prefix(b"(Ljava/lang/Object;J")?;
    let name = std::str::from_utf8(&method.name).ok()?;
    let (verb, rest) = VERBS.iter().find_map(|&verb| Some((verb, name.strip_prefix(verb)?)))?;
    let (basic_type, suffix) =
        TYPES.iter().find_map(|&(word, basic_type)| Some((basic_type, rest.strip_prefix(word)?)))?;
    let order = match suffix {
        "Unaligned" if parameters.contains(&b'Z') => return None,
        "" | "Unaligned" | "Plain" => Plain,
        "Volatile" => Volatile,
        "Opaque" | "Acquire" | "Release" => Ordered,
        _ => return None,
    };
    let access = match verb {
        "get" => Get(order),
        "put" => Put(order),
        _ if !matches!(basic_type, Int | Long | Reference) => return None,
        "getAndAdd" => GetAndAdd,
        "getAndSet" => GetAndSet,
        "compareAndExchange" => CompareAndExchange,
        _ => CompareAndSet,
    };
    Some(Intrinsic::Unsafe(access, basic_type))
}

impl Intrinsic {
    pub(crate) fn of_class(name: Utf8) -> ClassIntrinsics {
        ClassIntrinsics { listed: listed(name), is_unsafe: name == "jdk/internal/misc/Unsafe" }
    }

    /// Whether this is `invokeBasic` or a `linkTo…` method.
    #[inline]
    pub fn is_linker(self) -> bool {
        use Intrinsic::*;
        matches!(self, InvokeBasic | LinkToStatic | LinkToSpecial | LinkToVirtual | LinkToInterface)
    }
}
