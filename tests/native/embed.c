/* Creates a VM with the options in its arguments, runs the Lifecycle fixture in it, and destroys it. */
#include <jni.h>
#include <stdio.h>

int main(int count, char **arguments) {
    JavaVMOption options[8] = {0};
    for (int i = 1; i < count; i++) options[i - 1].optionString = arguments[i];
    JavaVMInitArgs init = {JNI_VERSION_1_8, count - 1, options, JNI_FALSE};
    JavaVM *vm, *other;
    JNIEnv *env, *other_env;
    jsize before, during, after;
    JNI_GetCreatedJavaVMs(&other, 1, &before);
    jint created = JNI_CreateJavaVM(&vm, (void **) &env, &init);
    if (created != JNI_OK) return 1;
    jint again = JNI_CreateJavaVM(&other, (void **) &other_env, &init);
    JNI_GetCreatedJavaVMs(&other, 1, &during);
    jclass class = (*env)->FindClass(env, "Lifecycle");
    (*env)->CallStaticVoidMethod(env, class, (*env)->GetStaticMethodID(env, class, "leaveThreads", "()V"));
    jint destroyed = (*vm)->DestroyJavaVM(vm);
    JNI_GetCreatedJavaVMs(&other, 1, &after);
    printf("%d %d %d %d %d\n", before, during, after, again, destroyed);
    return 0;
}
