// Passes of the host's own for C++17, as a thin layer over pass.h, which documents each call.
//
//     umber::add_pass(options, UMBER_PASS_AFTER_OPTIMIZATION, "sin_to_cos", [](umber::Ir ir) {
//         for (umber::IrValue value : ir.instructions()) {
//             if (value.op() != "sin") continue;
//             value.replace_uses(value.insert_after("cos", {value.operand(0)}));
//             value.remove();
//         }
//     });
#ifndef UMBER_PASS_HPP
#define UMBER_PASS_HPP

#include <umber/pass.h>

#include <cstring>
#include <umber/umber.hpp>
#include <vector>

namespace umber {
inline namespace v1 {

class IrType {
public:
    IrType() = default;
    IrType(UmberIr* ir, UmberIrType id) : ir_(ir), id_(id) {}

    explicit operator bool() const { return id_ != 0; }
    bool operator==(const IrType& other) const { return id_ == other.id_; }
    bool operator!=(const IrType& other) const { return id_ != other.id_; }

    std::string_view name() const { return umber_ir_type_name(ir_, id_); }
    UmberIrType get() const { return id_; }

private:
    UmberIr* ir_ = nullptr;
    UmberIrType id_ = 0;
};

/// An instruction, a constant, or the pointer to a global.
class IrValue {
public:
    IrValue() = default;
    IrValue(UmberIr* ir, UmberIrValue id) : ir_(ir), id_(id) {}

    explicit operator bool() const { return id_ != 0; }
    bool operator==(const IrValue& other) const { return id_ == other.id_; }
    bool operator!=(const IrValue& other) const { return id_ != other.id_; }

    IrValue next() const { return {ir_, umber_ir_next(ir_, id_)}; }
    std::string_view op() const { return umber_ir_op(ir_, id_); }
    IrType type() const { return {ir_, umber_ir_type_of(ir_, id_)}; }
    size_t operand_count() const { return umber_ir_operand_count(ir_, id_); }
    IrValue operand(size_t index) const { return {ir_, umber_ir_operand(ir_, id_, index)}; }
    uint32_t immediate() const { return umber_ir_immediate(ir_, id_); }
    IrValue construct() const { return {ir_, umber_ir_construct(ir_, id_)}; }
    std::string_view name() const { return umber_ir_name(ir_, id_); }
    std::optional<uint64_t> constant_bits() const {
        uint64_t bits = 0;
        return umber_ir_constant_bits(ir_, id_, &bits) ? std::optional(bits) : std::nullopt;
    }
    UmberPlace place() const { return umber_ir_place(ir_, id_); }
    bool is_in_library() const { return umber_ir_is_in_library(ir_, id_); }

    IrValue insert_before(const std::string& op, const std::vector<IrValue>& operands, IrType type = {},
                          uint32_t immediate = 0) const {
        return insert(umber_ir_insert_before, op, operands, type, immediate);
    }
    IrValue insert_after(const std::string& op, const std::vector<IrValue>& operands, IrType type = {},
                         uint32_t immediate = 0) const {
        return insert(umber_ir_insert_after, op, operands, type, immediate);
    }
    void set_operand(size_t index, IrValue value) const { umber_ir_set_operand(ir_, id_, index, value.id_); }
    void replace_uses(IrValue replacement) const { umber_ir_replace_uses(ir_, id_, replacement.id_); }
    void remove() const { umber_ir_remove(ir_, id_); }

    UmberIrValue get() const { return id_; }

private:
    IrValue insert(decltype(&umber_ir_insert_before) function, const std::string& op,
                   const std::vector<IrValue>& operands, IrType type, uint32_t immediate) const {
        std::vector<UmberIrValue> ids;
        ids.reserve(operands.size());
        for (const IrValue& operand : operands) ids.push_back(operand.id_);
        return {ir_, function(ir_, id_, op.c_str(), type.get(), ids.data(), ids.size(), immediate)};
    }

    UmberIr* ir_ = nullptr;
    UmberIrValue id_ = 0;
};

class IrFunction {
public:
    IrFunction(UmberIr* ir, size_t index) : ir_(ir), index_(index) {}

    /// What a `call` has as its immediate.
    uint32_t index() const { return static_cast<uint32_t>(index_); }
    std::string_view name() const { return umber_ir_function_name(ir_, index_); }
    bool is_entry_point() const { return umber_ir_function_is_entry_point(ir_, index_); }
    std::vector<IrValue> instructions() const {
        std::vector<IrValue> all;
        for (IrValue value(ir_, umber_ir_first(ir_, index_)); value; value = value.next()) all.push_back(value);
        return all;
    }

private:
    UmberIr* ir_;
    size_t index_;
};

/// The module, for as long as a pass runs.
class Ir {
public:
    explicit Ir(UmberIr* ir) : ir_(ir) {}

    std::vector<IrFunction> functions() const {
        std::vector<IrFunction> all;
        for (size_t index = 0; index < umber_ir_function_count(ir_); ++index) all.emplace_back(ir_, index);
        return all;
    }
    /// Those of every function.
    std::vector<IrValue> instructions() const {
        std::vector<IrValue> all;
        for (const IrFunction& function : functions()) {
            const std::vector<IrValue> own = function.instructions();
            all.insert(all.end(), own.begin(), own.end());
        }
        return all;
    }
    std::vector<IrValue> globals() const {
        std::vector<IrValue> all;
        for (size_t index = 0; index < umber_ir_global_count(ir_); ++index) {
            all.emplace_back(ir_, umber_ir_global(ir_, index));
        }
        return all;
    }
    std::string_view text() const { return umber_ir_text(ir_); }

    IrType type(const std::string& name) const { return {ir_, umber_ir_type(ir_, name.c_str())}; }
    IrValue constant(IrType type, uint64_t bits) const { return {ir_, umber_ir_constant(ir_, type.get(), bits)}; }
    IrValue boolean(bool value) const { return constant(type("bool"), value ? 1 : 0); }
    IrValue u32(uint32_t value) const { return constant(type("u32"), value); }
    IrValue i32(int32_t value) const { return constant(type("i32"), static_cast<uint32_t>(value)); }
    IrValue f32(float value) const {
        uint32_t bits = 0;
        std::memcpy(&bits, &value, sizeof(bits));
        return constant(type("f32"), bits);
    }
    IrValue add_buffer(const std::string& name, IrType contents, uint32_t set, uint32_t binding) const {
        return {ir_, umber_ir_add_buffer(ir_, name.c_str(), contents.get(), set, binding)};
    }

    void fail(const std::string& message, IrValue at = {}) const { umber_ir_fail(ir_, at.get(), message.c_str()); }
    UmberIr* get() const { return ir_; }

private:
    UmberIr* ir_;
};

using Pass = std::function<void(Ir ir)>;

inline Options& add_pass(Options& options, UmberPassPoint point, const std::string& name, Pass pass) {
    if (!pass) return options.note(UMBER_ERROR_INVALID_ARGUMENT);
    const auto call = [](void* user, UmberIr* ir) {
        (*static_cast<Pass*>(user))(Ir(ir));
        return UMBER_SUCCESS;
    };
    return options.note(
        umber_options_add_pass(options.get(), point, name.c_str(), call, options.keep(std::move(pass))));
}

}  // namespace v1
}  // namespace umber

#endif
