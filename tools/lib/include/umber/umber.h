/* Umber's compiler as a library, for C99 and for any language that can call C. umber.hpp wraps it for C++.
 *
 *     UmberCompiler* compiler;
 *     UmberResult* result;
 *     umber_compiler_create(&compiler);
 *     if (umber_compile_file(compiler, "blur.umb", NULL, &result) == UMBER_SUCCESS) {
 *         const UmberOutput* output = umber_result_output(result, 0);
 *         upload(output->data, output->size);
 *     }
 *     fputs(umber_result_log(result), stderr);
 *     umber_result_destroy(result);
 *     umber_compiler_destroy(compiler);
 *
 * Ownership. A function that takes a `Handle**` stores a new handle or null there, whatever it returns. Each handle is
 * freed by its `destroy`, which accepts null; handles may be destroyed in any order. Arguments are copied. A pointer
 * that a handle gives out lives as long as the handle. Strings are UTF-8 and end in a NUL.
 *
 * Errors. Nothing throws, aborts or prints. A null or invalid argument gives `UMBER_ERROR_INVALID_ARGUMENT`; where a
 * function returns a value instead of a status, it gives 0, null or the empty string.
 *
 * Threads. Any number may use a handle at once through pointers to const. Only changing options and destroying a handle
 * need it to themselves. Compiling happens on a stack of the library's own, so a thread needs little stack, however
 * deep the input. The thread's floating-point modes, such as flushing denormals, have no effect on it.
 *
 * Callbacks run on the calling thread and its own stack, before the call returns, with no lock held. They may call any
 * function here. A C++ exception that leaves one fails the compilation with `UMBER_ERROR_CALLBACK`. They must not
 * `longjmp` out or end the thread.
 *
 * Compatibility. Later versions only add: functions, enumerators, and fields at the end of the structs that are marked
 * "may grow". Use those only through the pointers that the library gives out. */
#ifndef UMBER_UMBER_H
#define UMBER_UMBER_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifndef UMBER_API
#if defined(__GNUC__)
#define UMBER_API __attribute__((visibility("default")))
#else
#define UMBER_API
#endif
#endif

#ifdef __cplusplus
extern "C" {
#endif

/* NOLINTBEGIN(modernize-*, performance-enum-size, readability-identifier-naming): this is C. */

typedef struct UmberCompiler UmberCompiler;
typedef struct UmberOptions UmberOptions;
typedef struct UmberModule UmberModule;
typedef struct UmberResult UmberResult;
typedef struct UmberFile UmberFile;

/* Each enum's `MAX_ENUM` only makes it 32 bits wide. */
typedef enum UmberStatus {
    UMBER_SUCCESS = 0,
    UMBER_ERROR_PROGRAM = 1,          /* The shader has errors, or faulted while it ran. */
    UMBER_ERROR_INVALID_ARGUMENT = 2, /* The caller's mistake, a file that cannot be read included. */
    UMBER_ERROR_UNSUPPORTED = 3,      /* The device lacks a feature, or a limit of it is exceeded. */
    UMBER_ERROR_NO_DEVICE = 4,        /* There is no Vulkan loader, driver or device. */
    UMBER_ERROR_OUT_OF_MEMORY = 5,
    UMBER_ERROR_INTERNAL = 6, /* A defect in Umber. */
    UMBER_ERROR_CALLBACK = 7, /* One of the host's callbacks failed. */
    UMBER_STATUS_MAX_ENUM = 0x7fffffff
} UmberStatus;

/* Such as "0.1.0". */
UMBER_API const char* umber_version(void);
/* Such as "invalid argument". */
UMBER_API const char* umber_status_text(UmberStatus status);

/* Options ---------------------------------------------------------------------------------------------------------- */

typedef enum UmberTarget {
    UMBER_TARGET_SPIRV = 0,
    UMBER_TARGET_SPIRV_ASM = 1,
    UMBER_TARGET_IR = 2,
    UMBER_TARGET_C_HEADER = 3,
    /* The text targets, which give each entry point an output of its own. */
    UMBER_TARGET_GLSL = 4,
    UMBER_TARGET_GLSL_ES = 5,
    UMBER_TARGET_GLSL_VULKAN = 6,
    UMBER_TARGET_HLSL = 7,
    UMBER_TARGET_MSL = 8,
    UMBER_TARGET_MAX_ENUM = 0x7fffffff
} UmberTarget;

typedef enum UmberTargetEnv {
    UMBER_TARGET_ENV_DEFAULT = 0, /* Vulkan 1.1, raised if a feature needs it. */
    UMBER_TARGET_ENV_VULKAN_1_0 = 10,
    UMBER_TARGET_ENV_VULKAN_1_1 = 11,
    UMBER_TARGET_ENV_VULKAN_1_2 = 12,
    UMBER_TARGET_ENV_VULKAN_1_3 = 13,
    UMBER_TARGET_ENV_MAX_ENUM = 0x7fffffff
} UmberTargetEnv;

typedef enum UmberChecks {
    UMBER_CHECKS_OFF = 0,
    UMBER_CHECKS_SAFE = 1,
    UMBER_CHECKS_DEBUG = 2,
    UMBER_CHECKS_MAX_ENUM = 0x7fffffff
} UmberChecks;

typedef enum UmberLogFormat {
    UMBER_LOG_FORMAT_HUMAN = 0,
    UMBER_LOG_FORMAT_SHORT = 1,
    UMBER_LOG_FORMAT_JSON = 2,
    UMBER_LOG_FORMAT_MAX_ENUM = 0x7fffffff
} UmberLogFormat;

/* Switches, each with the command's flag that it stands for. Only the first two start out on. They are not
 * bits, so set them one at a time. */
typedef enum UmberFlag {
    UMBER_FLAG_OPTIMIZE = 0,              /* -O */
    UMBER_FLAG_REFLECT = 1,               /* Resources, reflection, host types and the interface hash. */
    UMBER_FLAG_DEBUG_INFO = 2,            /* -g */
    UMBER_FLAG_INLINE_ALL = 3,            /* --inline-all */
    UMBER_FLAG_KEEP_NAMES = 4,            /* --keep-names */
    UMBER_FLAG_OUTPUT_PER_ENTRY = 5,      /* A SPIR-V module for each entry point, as with --out-dir. */
    UMBER_FLAG_VALIDATE = 6,              /* --validate */
    UMBER_FLAG_VERIFY = 7,                /* --verify */
    UMBER_FLAG_WARNINGS_AS_ERRORS = 8,    /* -Werror */
    UMBER_FLAG_CHECK_ONLY = 9,            /* `umber check` */
    UMBER_FLAG_COLOR = 10,                /* --color */
    UMBER_FLAG_DUMP_STAGES = 11,          /* --dump-dir; see `umber_result_dump`. */
    UMBER_FLAG_FLIP_Y = 12,               /* --flip-y */
    UMBER_FLAG_GL_DEPTH_RANGE = 13,       /* --gl-depth-range */
    UMBER_FLAG_HLSL_ZERO_BASE = 14,       /* --hlsl-zero-base */
    UMBER_FLAG_MSL_ARGUMENT_BUFFERS = 15, /* --msl-argument-buffers */
    UMBER_FLAG_MSL_IOS = 16,              /* --msl-ios */
    UMBER_FLAG_SPECIALIZABLE = 17,        /* Keeps the IR for `umber_result_specialize`. */
    UMBER_FLAG_FAST_MATH = 18,            /* --fast-math */
    UMBER_FLAG_LINK = 19,                 /* --link of `umber build` */
    UMBER_FLAG_MAX_ENUM = 0x7fffffff
} UmberFlag;

/* For `umber_options_set_slot`: the resource stays in its own set or space. */
#define UMBER_OWN_SPACE UINT32_MAX

/* Asked for each file that the source might import. It calls `umber_file_set_text` if there is such a file, and not
 * otherwise. Any status but `UMBER_SUCCESS` fails the compilation. Threads that share the options call it at once. */
typedef UmberStatus (*UmberReadFile)(void* user, const char* path, UmberFile* file);
UMBER_API UmberStatus umber_file_set_text(UmberFile* file, const char* text, size_t size);

/* Told the time that each stage and pass took, as --time-passes shows it. */
typedef void (*UmberOnPassTime)(void* user, const char* pass, double seconds);

/* They start as the command's defaults, which null options also stand for. A setter that fails changes nothing. */
UMBER_API UmberStatus umber_options_create(UmberOptions** options);
UMBER_API UmberStatus umber_options_clone(const UmberOptions* original, UmberOptions** copy);
UMBER_API void umber_options_destroy(UmberOptions* options);

/* One entry point, perhaps with generic arguments: "sort<f32, 256>". The empty string means all of them. */
UMBER_API UmberStatus umber_options_set_entry(UmberOptions* options, const char* entry);
/* -D: `value` is an expression in source form. It replaces an earlier one for `name`, and null removes that. */
UMBER_API UmberStatus umber_options_define(UmberOptions* options, const char* name, const char* value);
/* Source of the host's own, such as a type to instantiate a generic entry point with. It becomes a module inside the
 * root module that starts with `use super::*`, and the entry point and its arguments are looked up there. `name` is
 * what diagnostics call it. All snippets share that module. */
UMBER_API UmberStatus umber_options_add_snippet(UmberOptions* options, const char* name, const char* text, size_t size);
/* -I */
UMBER_API UmberStatus umber_options_add_include_folder(UmberOptions* options, const char* folder);
/* Replaces the file system, so no `umber.toml` is looked for. Null restores it. */
UMBER_API UmberStatus umber_options_set_read_file(UmberOptions* options, UmberReadFile read_file, void* user);
UMBER_API UmberStatus umber_options_set_on_pass_time(UmberOptions* options, UmberOnPassTime on_pass_time, void* user);

UMBER_API UmberStatus umber_options_set_flag(UmberOptions* options, UmberFlag flag, bool value);
UMBER_API UmberStatus umber_options_set_target(UmberOptions* options, UmberTarget target);
UMBER_API UmberStatus umber_options_set_target_env(UmberOptions* options, UmberTargetEnv env);
UMBER_API UmberStatus umber_options_set_checks(UmberOptions* options, UmberChecks checks);
UMBER_API UmberStatus umber_options_set_report_binding(UmberOptions* options, uint32_t set, uint32_t binding);
UMBER_API UmberStatus umber_options_set_log_format(UmberOptions* options, UmberLogFormat format);
/* --host-name */
UMBER_API UmberStatus umber_options_set_host_name(UmberOptions* options, const char* name);
/* Of a text target: 450 for `#version 450`, 62 for shader model 6.2, 21 for MSL 2.1, or 0 for the default. Compiling
 * fails if the target has no such version. */
UMBER_API UmberStatus umber_options_set_language_version(UmberOptions* options, uint32_t version);
/* --slot */
UMBER_API UmberStatus umber_options_set_slot(UmberOptions* options, const char* resource, uint32_t space,
                                             uint32_t index);

/* Compiling -------------------------------------------------------------------------------------------------------- */

/* A compiler is cheap to make, and keeps only warm stacks. */
UMBER_API UmberStatus umber_compiler_create(UmberCompiler** compiler);
UMBER_API void umber_compiler_destroy(UmberCompiler* compiler);

/* These give a result whether or not they succeed, unless an argument is null or there is no memory for one. `path`
 * names the source in diagnostics and is where its modules are looked for; if it ends in ".uir", the source is IR. */
UMBER_API UmberStatus umber_compile_file(const UmberCompiler* compiler, const char* path, const UmberOptions* options,
                                         UmberResult** result);
UMBER_API UmberStatus umber_compile_text(const UmberCompiler* compiler, const char* path, const char* text, size_t size,
                                         const UmberOptions* options, UmberResult** result);

/* A module is a source that has been read, parsed and checked, to be instantiated many times. It never reads a file
 * twice, so it does not see later edits. It keeps the options' definitions, include folders and `UmberReadFile`, which
 * must stay callable: an instantiation may name a file that nothing needed before.
 *
 * There is no module if the source has errors. `result`, which may be null, gets the diagnostics and dependencies. */
UMBER_API UmberStatus umber_module_load_file(const UmberCompiler* compiler, const char* path,
                                             const UmberOptions* options, UmberModule** module, UmberResult** result);
UMBER_API UmberStatus umber_module_load_text(const UmberCompiler* compiler, const char* path, const char* text,
                                             size_t size, const UmberOptions* options, UmberModule** module,
                                             UmberResult** result);
UMBER_API void umber_module_destroy(UmberModule* module);

/* Compiles the module's source with `options`. Their definitions come on top of the module's, and their include
 * folders and `UmberReadFile` are not used. */
UMBER_API UmberStatus umber_module_instantiate(const UmberModule* module, const UmberOptions* options,
                                               UmberResult** result);

/* Results ---------------------------------------------------------------------------------------------------------- */

/* Lines and columns count from 1, in characters, and the end is exclusive. `line` is 0 where there is no place. */
typedef struct UmberPlace {
    const char* path;
    uint32_t line;
    uint32_t column;
    uint32_t end_line;
    uint32_t end_column;
} UmberPlace;

typedef struct UmberLabel {
    UmberPlace place;
    const char* text;
} UmberLabel;

typedef struct UmberSuggestion {
    UmberPlace place;
    const char* text;
    const char* replacement; /* For the text at `place`. */
} UmberSuggestion;

typedef enum UmberSeverity {
    UMBER_SEVERITY_ERROR = 0,
    UMBER_SEVERITY_WARNING = 1,
    UMBER_SEVERITY_MAX_ENUM = 0x7fffffff
} UmberSeverity;

/* May grow. */
typedef struct UmberDiagnostic {
    UmberSeverity severity;
    const char* code; /* Such as "E0308". */
    const char* message;
    UmberLabel primary; /* In the user's code, even if the mistake showed in the standard library. */
    const UmberLabel* secondary;
    size_t secondary_count;
    const char* const* notes;
    size_t note_count;
    const char* const* helps;
    size_t help_count;
    const UmberSuggestion* suggestions;
    size_t suggestion_count;
} UmberDiagnostic;

/* A file whose change, appearance or removal could change the result. May grow. */
typedef struct UmberDependency {
    const char* path;
    bool exists; /* False if it was looked for in vain. */
} UmberDependency;

/* The values are those of `VkShaderStageFlagBits`. */
typedef enum UmberStage {
    UMBER_STAGE_VERTEX = 0x1,
    UMBER_STAGE_TESS_CONTROL = 0x2,
    UMBER_STAGE_TESS_EVAL = 0x4,
    UMBER_STAGE_GEOMETRY = 0x8,
    UMBER_STAGE_FRAGMENT = 0x10,
    UMBER_STAGE_COMPUTE = 0x20,
    UMBER_STAGE_TASK = 0x40,
    UMBER_STAGE_MESH = 0x80,
    UMBER_STAGE_RAY_GENERATION = 0x100,
    UMBER_STAGE_ANY_HIT = 0x200,
    UMBER_STAGE_CLOSEST_HIT = 0x400,
    UMBER_STAGE_MISS = 0x800,
    UMBER_STAGE_INTERSECTION = 0x1000,
    UMBER_STAGE_CALLABLE = 0x2000,
    UMBER_STAGE_MAX_ENUM = 0x7fffffff
} UmberStage;

/* The values are those of `VkDescriptorType`, which has none for push constants. */
typedef enum UmberResourceKind {
    UMBER_RESOURCE_SAMPLER = 0,
    UMBER_RESOURCE_COMBINED_TEXTURE = 1,
    UMBER_RESOURCE_TEXTURE = 2,
    UMBER_RESOURCE_STORAGE_IMAGE = 3,
    UMBER_RESOURCE_UNIFORM_TEXEL_BUFFER = 4,
    UMBER_RESOURCE_STORAGE_TEXEL_BUFFER = 5,
    UMBER_RESOURCE_UNIFORM_BUFFER = 6,
    UMBER_RESOURCE_STORAGE_BUFFER = 7,
    UMBER_RESOURCE_INPUT_ATTACHMENT = 10,
    UMBER_RESOURCE_ACCELERATION_STRUCTURE = 1000150000,
    UMBER_RESOURCE_PUSH_CONSTANTS = 0x7ffffffe,
    UMBER_RESOURCE_MAX_ENUM = 0x7fffffff
} UmberResourceKind;

/* What a pipeline layout needs. `UMBER_DOCUMENT_REFLECTION` has the rest. May grow. */
typedef struct UmberResource {
    const char* name; /* The path from the entry point's parameter, such as "material.albedo". */
    UmberResourceKind kind;
    uint32_t set;
    uint32_t binding;
    uint32_t count;  /* Of descriptors: 1, an array's length, or 0 for an array without one. */
    uint64_t size;   /* Of a buffer or push constants, in bytes, up to any slice that it ends in. */
    uint64_t stride; /* Between the elements of that slice, or 0. */
    bool is_used;    /* By the compiled code. One that is not need not be bound. */
    bool is_writable;
} UmberResource;

/* May grow. */
typedef struct UmberEntryPoint {
    const char* name;   /* As in the source. */
    const char* symbol; /* The name to give the graphics API, which is often "main". */
    UmberStage stage;
    /* These need `UMBER_FLAG_REFLECT`. */
    uint32_t workgroup_size[3]; /* When no specialization constant is set. */
    const UmberResource* const* resources;
    size_t resource_count;
} UmberEntryPoint;

/* One SPIR-V module or one text. May grow. */
typedef struct UmberOutput {
    const void* data; /* SPIR-V is aligned for `uint32_t`. Text has a NUL after it. */
    size_t size;      /* In bytes. */
    const UmberEntryPoint* const* entry_points;
    size_t entry_point_count;
    UmberTargetEnv target_env; /* The one that it needs, where the target is for Vulkan. */
    uint32_t language_version; /* Of a text target. */
} UmberOutput;

/* The program as one stage left it. May grow. */
typedef struct UmberDump {
    const char* name; /* With the extension of its form, as in "front_end.uir". */
    const char* text;
} UmberDump;

typedef enum UmberDocument {
    UMBER_DOCUMENT_REFLECTION = 0,   /* --reflect */
    UMBER_DOCUMENT_HOST_CPP = 1,     /* --host-cpp */
    UMBER_DOCUMENT_HOST_RUST = 2,    /* --host-rust */
    UMBER_DOCUMENT_REPORT_TABLE = 3, /* --report-table, with `UMBER_CHECKS_DEBUG` */
    UMBER_DOCUMENT_MAX_ENUM = 0x7fffffff
} UmberDocument;

UMBER_API void umber_result_destroy(UmberResult* result);
/* What the call that made it returned. */
UMBER_API UmberStatus umber_result_status(const UmberResult* result);

/* The diagnostics as the command prints them. */
UMBER_API const char* umber_result_log(const UmberResult* result);
UMBER_API size_t umber_result_diagnostic_count(const UmberResult* result);
UMBER_API const UmberDiagnostic* umber_result_diagnostic(const UmberResult* result, size_t index);

/* They are listed after a failure too, so that a host knows what to watch for the fix. */
UMBER_API size_t umber_result_dependency_count(const UmberResult* result);
UMBER_API const UmberDependency* umber_result_dependency(const UmberResult* result, size_t index);

/* There are none after a failure or a check. */
UMBER_API size_t umber_result_output_count(const UmberResult* result);
UMBER_API const UmberOutput* umber_result_output(const UmberResult* result, size_t index);

/* With `UMBER_FLAG_DUMP_STAGES`: in order, as far as the compilation got. */
UMBER_API size_t umber_result_dump_count(const UmberResult* result);
UMBER_API const UmberDump* umber_result_dump(const UmberResult* result, size_t index);

/* Equal for two results when the pipeline layouts and host types made for one fit the other. An edit to a function's
 * body leaves it alone. It is 0, and only then, if there is no output or no reflection. */
UMBER_API uint64_t umber_result_interface_hash(const UmberResult* result);

/* Writes the document when it is first asked for. `size` may be null. It is an invalid argument if the result has no
 * output, or its options did not provide for the document. */
UMBER_API UmberStatus umber_result_document(const UmberResult* result, UmberDocument document, const char** text,
                                            size_t* size);

/* Specializing ----------------------------------------------------------------------------------------------------- */

/* A value for a field of push constants or a uniform buffer, or for all of one. It has either `text` or `data`. */
typedef struct UmberFieldValue {
    const char* path; /* From the entry point's parameter, such as "scene.lights[2].color". */
    const char* text; /* As --set takes it: "1, 0.5, 0", "true", "Some(3)". */
    const void* data; /* What the block would hold there, in its layout. Padding at the end may be left off. */
    size_t size;
} UmberFieldValue;

/* --specialize. Where values overlap, the later one counts. */
UMBER_API UmberStatus umber_options_specialize(UmberOptions* options, const UmberFieldValue* field);

/* Bakes the values into a successful result that had `UMBER_FLAG_SPECIALIZABLE`, and removes the code that they leave
 * dead. It starts from the optimised IR, so it reads no file and calls no callback. The new result has the same target,
 * bindings, layouts and interface hash, and the bytes that compiling with `umber_options_specialize` would give. It
 * cannot be specialized further. A value that fits no field is an invalid argument, with a diagnostic. */
UMBER_API UmberStatus umber_result_specialize(const UmberResult* general, const UmberFieldValue* fields, size_t count,
                                              UmberResult** result);

/* Linking ---------------------------------------------------------------------------------------------------------- */

/* Checks the entry points of `count` results against each other, as the stages of one draw: each must give what the
 * next takes, and none may have another kind of resource at a binding. The results need reflection. `report` gets only
 * diagnostics, which are logged as the first result's were. */
UMBER_API UmberStatus umber_link(const UmberResult* const* results, size_t count, UmberResult** report);

/* NOLINTEND(modernize-*, performance-enum-size, readability-identifier-naming) */

#ifdef __cplusplus
}
#endif

#endif
