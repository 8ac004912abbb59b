/* The C side of Natives.java. All output goes through Java, so that it keeps its order. */
#include <jni.h>
#include <pthread.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

#define JNI(function, ...) (*env)->function(env __VA_OPT__(,) __VA_ARGS__)
#define NATIVE(type, name, ...) JNIEXPORT type JNICALL Java_Natives_##name(JNIEnv *env, jclass class, ##__VA_ARGS__)
#define PRIMITIVES(each) \
    each(Boolean, jboolean, z, "Z", 1) each(Byte, jbyte, b, "B", -100) each(Char, jchar, c, "C", 65000) \
    each(Short, jshort, s, "S", -30000) each(Int, jint, i, "I", -2000000000) each(Long, jlong, j, "J", -(1LL << 50)) \
    each(Float, jfloat, f, "F", 1.5f) each(Double, jdouble, d, "D", -2.25)

static JavaVM *vm;
static jclass natives;
static jmethodID show_id;

static void show(JNIEnv *env, jobject value) { JNI(CallStaticVoidMethod, natives, show_id, value); }

static void say(JNIEnv *env, const char *format, ...) {
    char text[512];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    jstring string = JNI(NewStringUTF, text);
    show(env, string);
    JNI(DeleteLocalRef, string);
}

static void show_failure(JNIEnv *env) {
    jthrowable exception = JNI(ExceptionOccurred);
    jboolean was_pending = JNI(ExceptionCheck);
    JNI(ExceptionClear);
    say(env, "pending %d, then %d", was_pending, JNI(ExceptionCheck));
    show(env, exception);
}

static jint triple(JNIEnv *env, jclass class, jint value) { return 3 * value; }

JNIEXPORT jint JNICALL JNI_OnLoad(JavaVM *loading, void *reserved) {
    JNIEnv *env;
    vm = loading;
    (*vm)->GetEnv(vm, (void **) &env, JNI_VERSION_1_8);
    natives = JNI(NewGlobalRef, JNI(FindClass, "Natives"));
    show_id = JNI(GetStaticMethodID, natives, "show", "(Ljava/lang/Object;)V");
    JNINativeMethod method = {"registered", "(I)I", triple};
    say(env, "version %x, registered %d", JNI(GetVersion), JNI(RegisterNatives, natives, &method, 1));
    return JNI_VERSION_1_8;
}

#define LIST_CALLS(Name, type, letter, descriptor, sample) \
    static void call_##letter(JNIEnv *env, jobject object, jclass base, jmethodID id, jmethodID static_id, ...) { \
        va_list first, second, third; \
        va_start(first, static_id); va_start(second, static_id); va_start(third, static_id); \
        say(env, "V %.2f %.2f %.2f", (double) JNI(Call##Name##MethodV, object, id, first), \
            (double) JNI(CallNonvirtual##Name##MethodV, object, base, id, second), \
            (double) JNI(CallStatic##Name##MethodV, base, static_id, third)); \
        va_end(first); va_end(second); va_end(third); \
    }
PRIMITIVES(LIST_CALLS)

#define FIELDS_AND_CALLS(Name, type, letter, descriptor, sample) { \
        jvalue value = {.j = -1}; \
        value.letter = sample; \
        jfieldID field = JNI(GetFieldID, derived, #letter, descriptor); \
        jfieldID shared = JNI(GetStaticFieldID, derived, "s" #letter, descriptor); \
        JNI(Set##Name##Field, object, field, sample); \
        JNI(SetStatic##Name##Field, base, shared, sample); \
        say(env, #Name " %.2f %.2f", (double) JNI(Get##Name##Field, object, field), \
            (double) JNI(GetStatic##Name##Field, base, shared)); \
        jmethodID id = JNI(GetMethodID, base, #letter, "(" descriptor ")" descriptor); \
        jmethodID static_id = JNI(GetStaticMethodID, derived, "s" #letter, "(" descriptor ")" descriptor); \
        say(env, "... %.2f %.2f %.2f", (double) JNI(Call##Name##Method, object, id, value.letter), \
            (double) JNI(CallNonvirtual##Name##Method, object, base, id, value.letter), \
            (double) JNI(CallStatic##Name##Method, base, static_id, value.letter)); \
        say(env, "A %.2f %.2f %.2f", (double) JNI(Call##Name##MethodA, object, id, &value), \
            (double) JNI(CallNonvirtual##Name##MethodA, object, base, id, &value), \
            (double) JNI(CallStatic##Name##MethodA, base, static_id, &value)); \
        call_##letter(env, object, base, id, static_id, value.letter); \
    }

NATIVE(void, fieldsAndCalls, jobject object) {
    jclass derived = JNI(GetObjectClass, object), base = JNI(GetSuperclass, derived), shape = JNI(FindClass, "Natives$Shape");
    PRIMITIVES(FIELDS_AND_CALLS)
    jfieldID field = JNI(GetFieldID, base, "l", "Ljava/lang/Object;");
    jfieldID shared = JNI(GetStaticFieldID, base, "sl", "Ljava/lang/Object;");
    JNI(SetObjectField, object, field, shape);
    JNI(SetStaticObjectField, base, shared, JNI(GetObjectField, object, field));
    show(env, JNI(GetStaticObjectField, base, shared));
    jmethodID kind = JNI(GetMethodID, shape, "kind", "()Ljava/lang/String;");
    show(env, JNI(CallObjectMethod, object, kind));
    show(env, JNI(CallNonvirtualObjectMethod, object, shape, kind));
    jmethodID constructor = JNI(GetMethodID, base, "<init>", "(IDF)V");
    jvalue arguments[] = {{.i = 4}, {.d = 5.5}, {.f = 6.5f}};
    jobject made[] = {JNI(NewObject, base, constructor, 1, 2.5, 3.5f), JNI(NewObjectA, base, constructor, arguments),
                      JNI(AllocObject, base)};
    for (int i = 0; i < 3; i++) say(env, "made %.1f", JNI(GetFloatField, made[i], JNI(GetFieldID, base, "f", "F")));
}

#define ARRAYS(Name, type, letter, descriptor, sample) { \
        type##Array array = JNI(New##Name##Array, 4); \
        type part[2] = {sample, 0}; \
        JNI(Set##Name##ArrayRegion, array, 1, 2, part); \
        type *elements = JNI(Get##Name##ArrayElements, array, NULL); \
        elements[0] = elements[1]; \
        JNI(Release##Name##ArrayElements, array, elements, JNI_COMMIT); \
        elements[2] = sample; \
        JNI(Release##Name##ArrayElements, array, elements, JNI_ABORT); \
        elements = JNI(Get##Name##ArrayElements, array, NULL); \
        elements[3] = sample; \
        JNI(Release##Name##ArrayElements, array, elements, 0); \
        JNI(Get##Name##ArrayRegion, array, 2, 2, part); \
        say(env, #Name "[%d] %.2f %.2f", JNI(GetArrayLength, array), (double) part[0], (double) part[1]); \
        if (sizeof(type) != 2) show(env, array); \
    }

NATIVE(void, arrays) {
    PRIMITIVES(ARRAYS)
    jobjectArray objects = JNI(NewObjectArray, 3, JNI(FindClass, "java/lang/String"), JNI(NewStringUTF, "first"));
    JNI(SetObjectArrayElement, objects, 1, NULL);
    show(env, objects);
    show(env, JNI(GetObjectArrayElement, objects, 2));
}

NATIVE(void, strings, jstring text) {
    jsize length = JNI(GetStringLength, text);
    const char *utf = JNI(GetStringUTFChars, text, NULL);
    const jchar *units = JNI(GetStringChars, text, NULL), *critical = JNI(GetStringCritical, text, NULL);
    int difference = memcmp(units, critical, length * sizeof *units);
    JNI(ReleaseStringCritical, text, critical);
    jmethodID equals = JNI(GetMethodID, JNI(GetObjectClass, text), "equals", "(Ljava/lang/Object;)Z");
    say(env, "%d %d %zu %d %d %d", length, JNI(GetStringUTFLength, text), strlen(utf), difference,
        JNI(CallBooleanMethod, text, equals, JNI(NewStringUTF, utf)), JNI(CallBooleanMethod, text, equals, JNI(NewString, units, length)));
    JNI(ReleaseStringUTFChars, text, utf);
    JNI(ReleaseStringChars, text, units);
    jchar pair[2];
    char bytes[16] = "xxxxxxxxxxxxxxx";
    JNI(GetStringRegion, text, 1, 2, pair);
    JNI(GetStringUTFRegion, text, 1, 2, bytes);
    say(env, "%x %x %zu %x", pair[0], pair[1], strlen(bytes), bytes[0] & 0xff);
}

static void collect(JNIEnv *env) {
    jclass system = JNI(FindClass, "java/lang/System");
    JNI(CallStaticVoidMethod, system, JNI(GetStaticMethodID, system, "gc", "()V"));
}

NATIVE(void, references) {
    jobject local = JNI(NewStringUTF, "kept"), global = JNI(NewGlobalRef, local), weak = JNI(NewWeakGlobalRef, local);
    say(env, "kinds %d %d %d %d %d", JNI(GetObjectRefType, local), JNI(GetObjectRefType, global),
        JNI(GetObjectRefType, weak), JNI(GetObjectRefType, class), JNI(GetObjectRefType, NULL));
    JNI(DeleteLocalRef, local);
    collect(env);
    say(env, "alive %d %d", JNI(IsSameObject, weak, global), JNI(IsSameObject, weak, NULL));
    JNI(DeleteGlobalRef, global);
    collect(env);
    say(env, "cleared %d %d", JNI(IsSameObject, weak, NULL), JNI(NewLocalRef, weak) == NULL);
    JNI(DeleteWeakGlobalRef, weak);
    /* Together these are far larger than the heap. */
    for (int i = 0; i < 300; i++) {
        JNI(PushLocalFrame, 4);
        JNI(NewByteArray, 1 << 19);
        JNI(DeleteLocalRef, JNI(PopLocalFrame, JNI(NewByteArray, 1 << 19)));
    }
    say(env, "capacity %d %d", JNI(EnsureLocalCapacity, 1000), JNI(EnsureLocalCapacity, -1));
}

NATIVE(void, classes, jobject method, jobject field, jbyteArray bytes) {
    jclass base = JNI(FindClass, "Natives$Base"), shape = JNI(FindClass, "Natives$Shape");
    say(env, "%d %d %d %d %d", JNI(IsAssignableFrom, base, shape), JNI(IsAssignableFrom, shape, base),
        JNI(GetSuperclass, shape) == NULL, JNI(IsInstanceOf, NULL, base), JNI(IsInstanceOf, method, base));
    show(env, JNI(FindClass, "[[Ljava/lang/String;"));
    show(env, JNI(GetModule, JNI(FindClass, "java/sql/Date")));
    show(env, JNI(ToReflectedMethod, base, JNI(FromReflectedMethod, method), JNI_TRUE));
    show(env, JNI(ToReflectedMethod, base, JNI(GetMethodID, base, "<init>", "(IDF)V"), JNI_FALSE));
    show(env, JNI(ToReflectedField, base, JNI(FromReflectedField, field), JNI_FALSE));
    jbyte *code = JNI(GetByteArrayElements, bytes, NULL);
    show(env, JNI(AllocObject, JNI(DefineClass, NULL, NULL, code, JNI(GetArrayLength, bytes))));
    JNI(ReleaseByteArrayElements, bytes, code, JNI_ABORT);
}

#define FAILS(...) ((void) JNI(__VA_ARGS__), show_failure(env))

NATIVE(void, failures) {
    jclass base = JNI(FindClass, "Natives$Base");
    jintArray numbers = JNI(NewIntArray, 3);
    jobjectArray bases = JNI(NewObjectArray, 2, base, NULL);
    jint buffer[4];
    JNINativeMethod absent = {"absent", "()V", triple}, plain = {"describeThread", "()V", triple};
    FAILS(FindClass, "no/Such");
    FAILS(FindClass, "java.lang.String");
    FAILS(GetMethodID, base, "absent", "()V");
    FAILS(GetMethodID, base, "si", "(I)I");
    FAILS(GetStaticMethodID, base, "i", "(I)I");
    FAILS(GetFieldID, base, "i", "J");
    FAILS(GetStaticFieldID, base, "i", "I");
    FAILS(AllocObject, JNI(FindClass, "Natives$Shape"));
    FAILS(NewIntArray, -1);
    FAILS(GetIntArrayRegion, numbers, 2, 2, buffer);
    FAILS(SetIntArrayRegion, numbers, 0, -1, buffer);
    FAILS(GetObjectArrayElement, bases, 2);
    FAILS(SetObjectArrayElement, bases, 1, numbers);
    FAILS(GetStringRegion, JNI(NewStringUTF, "ab"), 1, 2, (jchar *) buffer);
    FAILS(CallIntMethod, NULL, JNI(GetMethodID, base, "i", "(I)I"), 1);
    FAILS(MonitorExit, numbers);
    FAILS(RegisterNatives, class, &absent, 1);
    FAILS(RegisterNatives, class, &plain, 1);
    FAILS(ThrowNew, JNI(FindClass, "java/io/IOException"), "by name");
    FAILS(ThrowNew, JNI(FindClass, "java/lang/Error"), NULL);
}

static void *attached(void *lock) {
    JNIEnv *env;
    jint before = (*vm)->GetEnv(vm, (void **) &env, JNI_VERSION_1_8);
    for (int daemon = 0; daemon < 2; daemon++) {
        JavaVMAttachArgs arguments = {JNI_VERSION_1_8, "from C", NULL};
        (daemon ? (*vm)->AttachCurrentThreadAsDaemon : (*vm)->AttachCurrentThread)(vm, (void **) &env, &arguments);
        JNI(CallStaticVoidMethod, natives, JNI(GetStaticMethodID, natives, "describeThread", "()V"));
        /* Detaching releases the monitor. */
        say(env, "%d %d %d", before, JNI(IsSameObject, JNI(FindClass, "Natives"), natives), JNI(MonitorEnter, lock));
        (*vm)->DetachCurrentThread(vm);
    }
    return NULL;
}

NATIVE(void, threads, jobject lock) {
    pthread_t thread;
    JavaVM *found;
    void *other;
    pthread_create(&thread, NULL, attached, JNI(NewGlobalRef, lock));
    pthread_join(thread, NULL);
    JNI(GetJavaVM, &found);
    jint entered = JNI(MonitorEnter, lock);
    say(env, "%d %d %d %d %d", entered, JNI(MonitorExit, lock), found == vm, (*vm)->DetachCurrentThread(vm),
        (*vm)->GetEnv(vm, &other, 0x7f0000));
}

NATIVE(jobject, buffers, jobject direct, jobject heap) {
    static char memory[] = {1, 2, 3};
    say(env, "%d %ld %d %ld", *(char *) JNI(GetDirectBufferAddress, direct), (long) JNI(GetDirectBufferCapacity, direct),
        JNI(GetDirectBufferAddress, heap) == NULL, (long) JNI(GetDirectBufferCapacity, heap));
    return JNI(NewDirectByteBuffer, memory, sizeof memory);
}

NATIVE(jlong, sumWhileOthersCollect, jintArray values, jintArray more) {
    jlong sum = 0;
    jint *first = JNI(GetPrimitiveArrayCritical, values, NULL), *second = JNI(GetPrimitiveArrayCritical, more, NULL);
    for (int i = 0; i < 1000; i++) sum += second[i];
    JNI(ReleasePrimitiveArrayCritical, more, second, JNI_ABORT);
    for (int i = 0; i < 1000; i++) sum += first[i];
    JNI(ReleasePrimitiveArrayCritical, values, first, 0);
    return sum;
}

NATIVE(jdouble, many, jint a, jdouble b, jlong c, jfloat d, jbyte e, jdouble f, jshort g, jfloat h, jchar i, jdouble j,
       jboolean k, jfloat l, jobject m, jdouble n, jlong o, jfloat p, jint q, jdouble r, jint s, jfloat t) {
    jmethodID wide = JNI(GetStaticMethodID, class, "wide", "(IDJFBDSFCDZFLjava/lang/Object;DJFIDIF)V");
    JNI(CallStaticVoidMethod, class, wide, a, b, c, d, e, f, g, h, i, j, k, l, m, n, o, p, q, r, s, t);
    return r + t;
}

NATIVE(jint, overloaded__I, jint value) { return 1; }
NATIVE(jint, overloaded___3Ljava_lang_String_2, jobject value) { return 2; }
NATIVE(jint, na_1m_000e9_00024) { return 3; }
NATIVE(jbyte, narrow, jint value) { return value; }
NATIVE(void, raise, jthrowable exception) { JNI(Throw, exception); }
NATIVE(void, crash) { *(volatile int *) 8 = 1; }

NATIVE(jint, recurse, jint depth) {
    return 1 + JNI(CallStaticIntMethod, class, JNI(GetStaticMethodID, class, "recurse", "(I)I"), depth + 1);
}

JNIEXPORT jboolean JNICALL Java_Natives_isLocked(JNIEnv *env, jobject self) {
    jclass thread = JNI(FindClass, "java/lang/Thread");
    return JNI(CallStaticBooleanMethod, thread, JNI(GetStaticMethodID, thread, "holdsLock", "(Ljava/lang/Object;)Z"), self);
}
