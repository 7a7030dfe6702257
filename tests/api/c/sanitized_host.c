/* A host that has AddressSanitizer, with a library that was built without. The sanitizer must find nothing to say. */
#include <string.h>
#include <umber/umber.h>

int main(void) {
    const char* source = "#[compute(1)] fn k(out: &mut u32, count: Push<u32>) { *out = *count; }";
    /* Refusing it throws within the library, which the sanitizer must be able to follow. */
    const UmberFieldValue wrong = {"count", "many", NULL, 0};
    UmberCompiler* compiler;
    UmberOptions* options;
    UmberResult* result;
    umber_compiler_create(&compiler);
    umber_options_create(&options);
    umber_options_specialize(options, &wrong);
    umber_compile_text(compiler, "a.umb", source, strlen(source), options, &result);
    const bool is_refused = strstr(umber_result_log(result), "E4301") != NULL;
    umber_result_destroy(result);
    umber_options_destroy(options);
    umber_compiler_destroy(compiler);
    return is_refused ? 0 : 1;
}
