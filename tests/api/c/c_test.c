/* The interface from C99. */
#include <stdio.h>
#include <string.h>
#include <umber/umber.h>

bool compiles_from_cpp17(const char* text);

static int failures = 0;

#define CHECK(condition) check(condition, #condition, __LINE__)
#define REFUSES(call) CHECK((call) == UMBER_ERROR_INVALID_ARGUMENT)

static void check(bool holds, const char* text, int line) {
    if (holds) return;
    fprintf(stderr, "line %d: %s\n", line, text);
    ++failures;
}

static const char kShader[] =
    "struct Params { by: f32, offset: vec3 }\n"
    "#[compute(64, 2)]\n"
    "fn scale(#[global_id] id: uvec3, values: &mut [vec2], params: Push<Params>) { values[id.x] *= params.by; }\n";

static void compiles_and_reflects(const UmberCompiler* compiler) {
    UmberResult* result = NULL;
    const char* json = NULL;
    size_t size = 0;
    CHECK(umber_compile_text(compiler, "a.umb", kShader, strlen(kShader), NULL, &result) == UMBER_SUCCESS);
    CHECK(umber_result_output_count(result) == 1 && umber_result_output(result, 1) == NULL);
    if (failures != 0) return;

    const UmberOutput* output = umber_result_output(result, 0);
    const UmberEntryPoint* entry = output->entry_points[0];
    CHECK(*(const uint32_t*)output->data == 0x07230203 && output->target_env == UMBER_TARGET_ENV_VULKAN_1_1);
    CHECK(strcmp(entry->name, "scale") == 0 && strcmp(entry->symbol, "main") == 0);
    CHECK(entry->stage == UMBER_STAGE_COMPUTE && entry->workgroup_size[0] == 64 && entry->workgroup_size[1] == 2);
    CHECK(entry->resource_count == 2);
    const UmberResource* values = entry->resources[0];
    CHECK(values->kind == UMBER_RESOURCE_STORAGE_BUFFER && values->count == 1 && values->is_writable);
    CHECK(values->size == 0 && values->stride == 8 && values->is_used);
    CHECK(entry->resources[1]->kind == UMBER_RESOURCE_PUSH_CONSTANTS && entry->resources[1]->size == 32);
    CHECK(umber_result_document(result, UMBER_DOCUMENT_REFLECTION, &json, &size) == UMBER_SUCCESS);
    CHECK(strlen(json) == size && strstr(json, "\"push_constants\"") != NULL);
    REFUSES(umber_result_document(result, UMBER_DOCUMENT_REPORT_TABLE, &json, NULL));
    REFUSES(umber_result_document(result, (UmberDocument)-1, &json, NULL));
    REFUSES(umber_result_document(result, UMBER_DOCUMENT_REFLECTION, NULL, NULL));
    umber_result_destroy(result);
}

static UmberStatus read_file(void* user, const char* path, UmberFile* file) {
    const char* text = "pub fn one() -> u32 {\n    true\n}";
    if (strcmp(path, "b.umb") != 0) return UMBER_SUCCESS;
    REFUSES(umber_file_set_text(file, NULL, 1));
    return *(const bool*)user ? umber_file_set_text(file, text, strlen(text)) : UMBER_ERROR_CALLBACK;
}

static void describes_a_failure(const UmberCompiler* compiler) {
    UmberOptions* options = NULL;
    UmberResult* result = NULL;
    UmberModule* module = NULL;
    bool is_readable = true;
    umber_options_create(&options);
    umber_options_set_read_file(options, read_file, &is_readable);
    CHECK(umber_module_load_text(compiler, "a.umb", "mod b;", 6, options, &module, &result) == UMBER_ERROR_PROGRAM);
    CHECK(module == NULL && umber_result_diagnostic_count(result) == 1 && umber_result_dependency_count(result) == 2);
    if (failures != 0) return;

    const UmberDiagnostic* error = umber_result_diagnostic(result, 0);
    const UmberPlace place = error->primary.place;
    CHECK(error->severity == UMBER_SEVERITY_ERROR && strcmp(error->code, "E0308") == 0);
    CHECK(strcmp(place.path, "b.umb") == 0 && place.line == 2 && place.column == 5 && place.end_column == 9);
    CHECK(strstr(umber_result_log(result), error->message) != NULL);
    CHECK(strcmp(umber_result_dependency(result, 0)->path, "b.umb") == 0 && umber_result_dependency(result, 0)->exists);
    CHECK(strcmp(umber_result_dependency(result, 1)->path, "b/mod.umb") == 0);
    CHECK(!umber_result_dependency(result, 1)->exists && umber_result_interface_hash(result) == 0);
    umber_result_destroy(result);

    is_readable = false;
    CHECK(umber_compile_text(compiler, "a.umb", "mod b;", 6, options, &result) == UMBER_ERROR_CALLBACK);
    CHECK(strstr(umber_result_log(result), "`b.umb`") != NULL && umber_result_dependency_count(result) == 1);
    umber_result_destroy(result);
    umber_options_destroy(options);
}

static void refuses_bad_options(void) {
    UmberOptions* options = NULL;
    REFUSES(umber_options_create(NULL));
    REFUSES(umber_options_clone(NULL, &options));
    umber_options_create(&options);
    REFUSES(umber_options_clone(options, NULL));
    REFUSES(umber_options_set_entry(NULL, "a"));
    REFUSES(umber_options_set_entry(options, NULL));
    REFUSES(umber_options_define(options, NULL, "1"));
    REFUSES(umber_options_define(options, "A=B", "1"));
    REFUSES(umber_options_define(options, "A", ""));
    REFUSES(umber_options_add_snippet(options, NULL, "", 0));
    REFUSES(umber_options_add_snippet(options, "a", NULL, 1));
    REFUSES(umber_options_add_include_folder(options, NULL));
    REFUSES(umber_options_set_read_file(NULL, read_file, NULL));
    REFUSES(umber_options_set_on_pass_time(NULL, NULL, NULL));
    REFUSES(umber_options_set_flag(NULL, UMBER_FLAG_COLOR, true));
    REFUSES(umber_options_set_flag(options, (UmberFlag)-1, true));
    REFUSES(umber_options_set_target(options, (UmberTarget)9));
    REFUSES(umber_options_set_target_env(options, (UmberTargetEnv)3));
    REFUSES(umber_options_set_checks(options, (UmberChecks)3));
    REFUSES(umber_options_set_report_binding(NULL, 0, 0));
    REFUSES(umber_options_set_log_format(options, (UmberLogFormat)3));
    REFUSES(umber_options_set_host_name(options, NULL));
    REFUSES(umber_options_set_language_version(NULL, 450));
    REFUSES(umber_options_set_slot(options, NULL, 0, 0));
    REFUSES(umber_file_set_text(NULL, "", 0));
    umber_options_destroy(options);
}

static void refuses_null(const UmberCompiler* compiler) {
    UmberResult* result = (UmberResult*)&failures;
    UmberModule* module = (UmberModule*)&failures;
    const char* text = NULL;
    REFUSES(umber_compiler_create(NULL));
    REFUSES(umber_compile_file(NULL, "a.umb", NULL, &result));
    CHECK(result == NULL);
    REFUSES(umber_compile_file(compiler, NULL, NULL, &result));
    REFUSES(umber_compile_file(compiler, "a.umb", NULL, NULL));
    REFUSES(umber_compile_text(compiler, "a.umb", NULL, 1, NULL, &result));
    REFUSES(umber_compile_text(compiler, "a.umb", "", (size_t)-1, NULL, &result));
    REFUSES(umber_module_load_file(compiler, NULL, NULL, &module, NULL));
    CHECK(module == NULL);
    REFUSES(umber_module_load_file(compiler, "no such file.umb", NULL, &module, NULL));
    REFUSES(umber_module_load_text(compiler, "a.umb", "", 0, NULL, NULL, &result));
    REFUSES(umber_module_load_text(compiler, "a.umb", NULL, 1, NULL, &module, &result));
    REFUSES(umber_module_instantiate(NULL, NULL, &result));
    REFUSES(umber_result_status(NULL));
    REFUSES(umber_result_document(NULL, UMBER_DOCUMENT_REFLECTION, &text, NULL));
    CHECK(*text == '\0' && *umber_result_log(NULL) == '\0' && *umber_status_text((UmberStatus)99) == '\0');
    CHECK(umber_result_diagnostic_count(NULL) == 0 && umber_result_diagnostic(NULL, 0) == NULL);
    CHECK(umber_result_dependency_count(NULL) == 0 && umber_result_dependency(NULL, 0) == NULL);
    CHECK(umber_result_output_count(NULL) == 0 && umber_result_output(NULL, 0) == NULL);
    CHECK(umber_result_dump_count(NULL) == 0 && umber_result_dump(NULL, 0) == NULL);
    CHECK(umber_result_interface_hash(NULL) == 0);
    umber_result_destroy(NULL);
    umber_module_destroy(NULL);
    umber_options_destroy(NULL);
    umber_compiler_destroy(NULL);
}

static void handles_outlive_their_makers(UmberCompiler* compiler) {
    UmberModule* module = NULL;
    UmberResult* result = NULL;
    const char* text = NULL;
    CHECK(umber_module_load_text(compiler, "a.umb", kShader, strlen(kShader), NULL, &module, NULL) == UMBER_SUCCESS);
    umber_compiler_destroy(compiler);
    CHECK(umber_module_instantiate(module, NULL, &result) == UMBER_SUCCESS);
    umber_module_destroy(module);
    CHECK(umber_result_document(result, UMBER_DOCUMENT_HOST_RUST, &text, NULL) == UMBER_SUCCESS);
    CHECK(strstr(text, "pub struct Params") != NULL);
    umber_result_destroy(result);
}

int main(void) {
    UmberCompiler* compiler = NULL;
    unsigned parts[3];
    CHECK(sscanf(umber_version(), "%u.%u.%u", &parts[0], &parts[1], &parts[2]) == 3);
    CHECK(umber_compiler_create(&compiler) == UMBER_SUCCESS);
    compiles_and_reflects(compiler);
    describes_a_failure(compiler);
    refuses_bad_options();
    refuses_null(compiler);
    handles_outlive_their_makers(compiler);
    CHECK(compiles_from_cpp17(kShader));
    return failures != 0;
}
