/* Passes of the host's own, over a small view of Umber's IR. pass.hpp wraps it for C++. The rules at the top of umber.h
 * hold here too. docs/custom-passes.md has an example, and docs/ir.md describes the IR.
 *
 * A function's body is a list of instructions in program order, in which `if`, `else`, `switch`, `case`, `loop`,
 * `block` and `end` mark the structure. A pass cannot change that structure, only the operations in it and anyone's
 * operands.
 *
 * Mistakes. A call with a wrong argument changes nothing and gives 0, false or the empty string. It also fails the
 * compilation with a diagnostic, once the pass returns, so a pass need not check each call. So do edits that leave the
 * IR invalid. The status is `UMBER_ERROR_INVALID_ARGUMENT`, or `UMBER_ERROR_PROGRAM` where the edits break a rule of
 * the language, as a barrier that only some invocations reach does.
 *
 * An `UmberIr`, its values and types, and the strings that it gives are good until the pass returns, for one thread at
 * a time. */
#ifndef UMBER_PASS_H
#define UMBER_PASS_H

#include <umber/umber.h>

#ifdef __cplusplus
extern "C" {
#endif

/* NOLINTBEGIN(modernize-*, performance-enum-size, readability-identifier-naming): this is C. */

typedef struct UmberIr UmberIr;
/* An instruction, a constant, or the pointer to a global. 0 is none. */
typedef uint32_t UmberIrValue;
/* Equal types have equal numbers. 0 is none. */
typedef uint32_t UmberIrType;

typedef enum UmberPassPoint {
    /* The program is checked, and has every branch, call and variable of the source and the standard library. */
    UMBER_PASS_BEFORE_OPTIMIZATION = 0,
    /* The program is as `UMBER_TARGET_IR` shows it. Specialization comes later, and keeps what the pass adds. */
    UMBER_PASS_AFTER_OPTIMIZATION = 1,
    UMBER_PASS_POINT_MAX_ENUM = 0x7fffffff
} UmberPassPoint;

/* Any status but `UMBER_SUCCESS` fails the compilation. Threads that share the options call it at once. */
typedef UmberStatus (*UmberPass)(void* user, UmberIr* ir);

/* The passes of one point run in the order of adding, with or without `UMBER_FLAG_OPTIMIZE`. `name` is for diagnostics,
 * times and dumps. */
UMBER_API UmberStatus umber_options_add_pass(UmberOptions* options, UmberPassPoint point, const char* name,
                                             UmberPass pass, void* user);

/* Walking ---------------------------------------------------------------------------------------------------------- */

UMBER_API size_t umber_ir_function_count(UmberIr* ir);
/* As in the source. The instances of a generic function share it. */
UMBER_API const char* umber_ir_function_name(UmberIr* ir, size_t function);
UMBER_API bool umber_ir_function_is_entry_point(UmberIr* ir, size_t function);

/* The walk passes over what this pass has inserted or removed, so it may edit as it goes. It ends with 0. */
UMBER_API UmberIrValue umber_ir_first(UmberIr* ir, size_t function);
UMBER_API UmberIrValue umber_ir_next(UmberIr* ir, UmberIrValue instruction);

/* Resources, inputs, outputs, workgroup memory and constant tables. */
UMBER_API size_t umber_ir_global_count(UmberIr* ir);
UMBER_API UmberIrValue umber_ir_global(UmberIr* ir, size_t index);

/* Inspecting ------------------------------------------------------------------------------------------------------- */

/* The op's name in the text form, such as "add" or "if"; or "constant", or "global". */
UMBER_API const char* umber_ir_op(UmberIr* ir, UmberIrValue value);
/* The type's name is "void" for an instruction without a value. */
UMBER_API UmberIrType umber_ir_type_of(UmberIr* ir, UmberIrValue value);
UMBER_API size_t umber_ir_operand_count(UmberIr* ir, UmberIrValue value);
UMBER_API UmberIrValue umber_ir_operand(UmberIr* ir, UmberIrValue value, size_t index);
/* The field of `field`, the member of `extract` and `insert`, the function of `call`, and for `shuffle` four bits for
 * each lane. Otherwise 0. */
UMBER_API uint32_t umber_ir_immediate(UmberIr* ir, UmberIrValue value);
/* The `if`, `switch`, `loop` or `block` that an `else`, `case` or `end` belongs to, or that a `break` or `continue`
 * names. Otherwise 0. */
UMBER_API UmberIrValue umber_ir_construct(UmberIr* ir, UmberIrValue value);
/* What the source calls a global, a parameter, a variable or a `let`. Often empty. */
UMBER_API const char* umber_ir_name(UmberIr* ir, UmberIrValue value);
/* Whether it is a constant scalar, and no specialization constant. If so, `bits` gets them, with zeros above. */
UMBER_API bool umber_ir_constant_bits(UmberIr* ir, UmberIrValue value, uint64_t* bits);
UMBER_API UmberPlace umber_ir_place(UmberIr* ir, UmberIrValue value);
/* Whether that place is in the standard library. */
UMBER_API bool umber_ir_is_in_library(UmberIr* ir, UmberIrValue value);

/* Both spell types as the text form does: "u32", "vec3", "*f32", "[u32; 16]", "[u32]"; and "void". */
UMBER_API const char* umber_ir_type_name(UmberIr* ir, UmberIrType type);
UMBER_API UmberIrType umber_ir_type(UmberIr* ir, const char* name);

/* The whole module in the text form, without this pass's edits to instructions. */
UMBER_API const char* umber_ir_text(UmberIr* ir);

/* Editing ---------------------------------------------------------------------------------------------------------- */

/* A scalar with these bits, or a vector with them in every lane. */
UMBER_API UmberIrValue umber_ir_constant(UmberIr* ir, UmberIrType type, uint64_t bits);

/* Gives every entry point a writable storage buffer that holds a `contents`, such as "[u32]", in the layout std430.
 * Reflection lists it. No resource may have its name, which is an identifier, or its binding. */
UMBER_API UmberIrValue umber_ir_add_buffer(UmberIr* ir, const char* name, UmberIrType contents, uint32_t set,
                                           uint32_t binding);

/* These insert an operation right before or right after an instruction, and give it that instruction's place. After an
 * `if`, `else` or `case` is the start of the arm. After a `param`, `loop` or `end` is past the `param`s, `carried`s or
 * `result`s that follow it.
 *
 * `type` is the result's. It may be 0 for arithmetic, comparisons, `select`, `call`, `extract`, `insert`, and the ops
 * on pointers, atomics included. `immediate` is as for `umber_ir_immediate`. Atomics are relaxed. */
UMBER_API UmberIrValue umber_ir_insert_before(UmberIr* ir, UmberIrValue instruction, const char* op, UmberIrType type,
                                              const UmberIrValue* operands, size_t operand_count, uint32_t immediate);
UMBER_API UmberIrValue umber_ir_insert_after(UmberIr* ir, UmberIrValue instruction, const char* op, UmberIrType type,
                                             const UmberIrValue* operands, size_t operand_count, uint32_t immediate);

UMBER_API bool umber_ir_set_operand(UmberIr* ir, UmberIrValue instruction, size_t index, UmberIrValue value);
/* `value` is an instruction or a global. What this pass has inserted goes on using it, so `replacement` may be computed
 * from it. */
UMBER_API bool umber_ir_replace_uses(UmberIr* ir, UmberIrValue value, UmberIrValue replacement);
/* Removes an operation. By the end of the pass, nothing may use its value. */
UMBER_API bool umber_ir_remove(UmberIr* ir, UmberIrValue instruction);

/* Fails the compilation with `UMBER_ERROR_CALLBACK`, and this message at the place of `value`, which may be 0. */
UMBER_API void umber_ir_fail(UmberIr* ir, UmberIrValue value, const char* message);

/* NOLINTEND(modernize-*, performance-enum-size, readability-identifier-naming) */

#ifdef __cplusplus
}
#endif

#endif
