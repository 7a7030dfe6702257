// An expression is *stable* if it gives the same value wherever its definition dominates. Any other may only be pasted
// later in its own block, with no write to what it reads in between.
#define SPV_ENABLE_UTILITY_CODE
#include "backends/cross/temporaries.h"

#include <algorithm>
#include <array>
#include <bit>
#include <span>
#include <unordered_map>

namespace umber::cross {
namespace {

using spirv_cross::SPIRBlock;
using spirv_cross::SPIRFunction;
using spirv_cross::SPIRType;
using spirv_cross::SPIRVariable;

/// A set of places. Local variables share out 63 bits; the last is for all other memory, and for who is running.
using Places = uint64_t;
constexpr Places kOutside = Places{1} << 63;

/// Deeper expressions are hard to read, and take SPIRV-Cross quadratic time.
constexpr uint32_t kMaxDepth = 16;
constexpr uint32_t kInAnotherBlock = UINT32_MAX;

struct Operation {
    spv::Op op = spv::OpNop;
    uint32_t type = 0;
    uint32_t id = 0;
    std::span<const uint32_t> operands;  ///< A literal among them can only cost a needless temporary.
};

bool is_convergent(spv::Op op) {
    return op == spv::OpImageSampleImplicitLod || op == spv::OpImageSampleDrefImplicitLod ||
           op == spv::OpImageQueryLod || (op >= spv::OpDPdx && op <= spv::OpFwidthCoarse) ||
           (op >= spv::OpGroupNonUniformElect && op <= spv::OpGroupNonUniformQuadSwap);
}

bool has_effect(spv::Op op) {
    return (op >= spv::OpAtomicLoad && op <= spv::OpAtomicXor) || op == spv::OpControlBarrier ||
           op == spv::OpMemoryBarrier || op == spv::OpImageWrite || op == spv::OpTraceRayKHR ||
           op == spv::OpExecuteCallableKHR || op == spv::OpReportIntersectionKHR ||
           op == spv::OpDemoteToHelperInvocation;
}

/// Whether the text may leave an operand unevaluated.
bool short_circuits(spv::Op op) { return op == spv::OpSelect || op == spv::OpLogicalAnd || op == spv::OpLogicalOr; }

class TemporaryFinder {
public:
    explicit TemporaryFinder(const spirv_cross::ParsedIR& ir) : ir_(ir), values_(ir.ids.size()) {}

    std::vector<uint32_t> run() {
        summarize(ir_.default_entry_point);
        std::vector<uint32_t> ids;
        for (uint32_t id = 0; id < values_.size(); ++id) {
            if (values_[id].is_temporary) ids.push_back(id);
        }
        return ids;
    }

private:
    struct Value {
        uint32_t block = 0;  ///< None unless an instruction defines it.
        uint32_t last_use = 0;
        uint32_t root = 0;  ///< Of an access chain.
        uint32_t depth = 0;
        Places reads = 0;
        bool is_convergent = false;
        bool is_aggregate = false;
        bool is_temporary = false;
    };
    struct Summary {
        Places writes = 0;
        bool is_convergent = false;
    };

    template <class T>
    const T& get(uint32_t id) const {
        return spirv_cross::variant_get<T>(ir_.ids[id]);
    }

    Operation decode(const spirv_cross::Instruction& instruction) const {
        Operation operation{.op = static_cast<spv::Op>(instruction.op)};
        std::span<const uint32_t> words(ir_.spirv.data() + instruction.offset, instruction.length);
        bool has_result = false, has_type = false;
        spv::HasResultAndType(operation.op, &has_result, &has_type);
        if (has_result && has_type) {
            operation.type = words[0];
            operation.id = words[1];
            words = words.subspan(2);
        }
        switch (operation.op) {
            case spv::OpCompositeExtract:
            case spv::OpArrayLength: operation.operands = words.first(1); break;
            case spv::OpCompositeInsert:
            case spv::OpVectorShuffle: operation.operands = words.first(2); break;
            case spv::OpExtInst: operation.operands = words.subspan(2); break;
            default: operation.operands = words;
        }
        return operation;
    }

    /// None for what is no variable, or one that never changes.
    Places place_of(uint32_t pointer) const {
        const uint32_t root = values_[pointer].root != 0 ? values_[pointer].root : pointer;
        if (ir_.ids[root].get_type() != spirv_cross::TypeVariable) return 0;
        const auto& variable = get<SPIRVariable>(root);
        if (!get<SPIRType>(variable.basetype).pointer) return 0;  // A phi, or a parameter that is passed by value.
        switch (variable.storage) {
            case spv::StorageClassFunction: return Places{1} << root % 63;
            case spv::StorageClassInput: return ir_.has_decoration(root, spv::DecorationVolatile) ? kOutside : 0;
            case spv::StorageClassPrivate:
            case spv::StorageClassPushConstant:
            case spv::StorageClassUniformConstant: return 0;
            case spv::StorageClassUniform:
                if (ir_.has_decoration(get<SPIRType>(variable.basetype).self, spv::DecorationBlock)) return 0;
                [[fallthrough]];
            default: return ir_.has_decoration(root, spv::DecorationNonWritable) ? 0 : kOutside;
        }
    }

    Places writes_of(const Operation& operation) {
        if (operation.op == spv::OpStore) return place_of(operation.operands[0]);
        if (operation.op != spv::OpFunctionCall) return has_effect(operation.op) ? kOutside : 0;
        const Places written = summarize(operation.operands[0]).writes;
        const auto& parameters = get<SPIRFunction>(operation.operands[0]).arguments;
        Places places = written & kOutside;
        for (size_t index = 0; index < parameters.size(); ++index) {
            if ((written & place_of(parameters[index].id)) != 0) places |= place_of(operation.operands[index + 1]);
        }
        return places;
    }

    Summary summarize(uint32_t function) {
        if (const auto known = summaries_.find(function); known != summaries_.end()) return known->second;
        const auto& blocks = get<SPIRFunction>(function).blocks;
        for (const uint32_t block : blocks) find_uses(get<SPIRBlock>(block));
        for (const uint32_t block : blocks) {
            for (const SPIRBlock::Phi& phi : get<SPIRBlock>(block).phi_variables) use(phi.local_variable, 0, 0);
        }
        Summary summary;
        for (const uint32_t block : blocks) decide(get<SPIRBlock>(block), summary);
        return summaries_[function] = summary;
    }

    void use(uint32_t id, uint32_t block, uint32_t at) {
        if (id >= values_.size() || values_[id].block == 0) return;
        Value& value = values_[id];
        value.last_use = std::max(value.last_use, value.block == block ? at : kInAnotherBlock);
        // An access chain cannot be stored, so each use of it is one of its indices.
        if (value.root == 0) return;
        for (const uint32_t index : chains_.at(id).subspan(1)) use(index, block, at);
    }

    void find_uses(const SPIRBlock& block) {
        uint32_t at = 0;
        for (const spirv_cross::Instruction& instruction : block.ops) {
            const Operation operation = decode(instruction);
            for (const uint32_t operand : operation.operands) {
                // MSL passes an aggregate by reference, so it must outlast the call's writes.
                const bool is_lent = operation.op == spv::OpFunctionCall && values_[operand].is_aggregate;
                use(operand, block.self, is_lent ? at + 1 : at);
            }
            ++at;
            if (operation.id == 0) continue;
            const auto& type = get<SPIRType>(operation.type);
            values_[operation.id] = {.block = block.self,
                                     .is_aggregate = type.basetype == SPIRType::Struct || !type.array.empty()};
            if (operation.op != spv::OpAccessChain) continue;
            values_[operation.id].root = operation.operands[0];
            chains_[operation.id] = operation.operands;
        }
        use(block.condition, block.self, at);
        use(block.return_value, block.self, at);
    }

    void decide(const SPIRBlock& block, Summary& summary) {
        std::array<std::vector<uint32_t>, 64> writes;  // By place, the positions in this block.
        for (uint32_t at = 0; at < block.ops.size(); ++at) {
            const Places written = writes_of(decode(block.ops[at]));
            summary.writes |= written;
            for (Places places = written; places != 0; places &= places - 1) {
                writes[static_cast<size_t>(std::countr_zero(places))].push_back(at);
            }
        }
        if (block.terminator == SPIRBlock::Kill) summary.writes |= kOutside;
        const bool is_step = (ir_.block_meta[block.self] & spirv_cross::ParsedIR::BLOCK_META_CONTINUE_BIT) != 0;

        for (uint32_t at = 0; at < block.ops.size(); ++at) {
            const Operation operation = decode(block.ops[at]);
            if (operation.id == 0) continue;
            Value& value = describe(operation);
            summary.is_convergent |= value.is_convergent;
            if (!can_be_stored(operation)) continue;

            bool goes_stale = value.reads != 0 && value.last_use == kInAnotherBlock;
            for (Places places = value.reads; places != 0 && !goes_stale; places &= places - 1) {
                const std::vector<uint32_t>& positions = writes[static_cast<size_t>(std::countr_zero(places))];
                const auto next = std::ranges::upper_bound(positions, at);
                goes_stale = next != positions.end() && *next < value.last_use;
            }
            value.is_temporary =
                goes_stale || writes_of(operation) != 0 || is_named(operation) || (value.depth > kMaxDepth && !is_step);
        }
    }

    /// Works out what the expression reads and does, with the operands that are pasted into it.
    Value& describe(const Operation& operation) {
        Value& value = values_[operation.id];
        value.is_convergent = is_convergent(operation.op) ||
                              (operation.op == spv::OpFunctionCall && summarize(operation.operands[0]).is_convergent);
        if (value.is_convergent || operation.op == spv::OpImageRead || operation.op == spv::OpFunctionCall) {
            value.reads = kOutside;
        }
        if (operation.op == spv::OpLoad) value.reads = place_of(operation.operands[0]);
        if (operation.op == spv::OpFunctionCall) {
            for (const uint32_t argument : operation.operands.subspan(1)) value.reads |= place_of(argument);
        }
        for (const uint32_t id : operation.operands) {
            if (id >= values_.size()) continue;
            Value& operand = values_[id];
            if (operand.is_convergent && short_circuits(operation.op)) operand.is_temporary = true;
            if (operand.is_temporary) continue;
            value.reads |= operand.reads;
            value.is_convergent |= operand.is_convergent;
            value.depth = std::max(value.depth, operand.depth + 1);
        }
        return value;
    }

    bool can_be_stored(const Operation& operation) const {
        const auto& type = get<SPIRType>(operation.type);
        return !type.pointer && type.basetype != SPIRType::Void && type.basetype != SPIRType::Image &&
               type.basetype != SPIRType::SampledImage && type.basetype != SPIRType::Sampler &&
               type.basetype != SPIRType::AccelerationStructure;
    }

    /// A stage's input needs no copy under its own name.
    bool is_named(const Operation& operation) const {
        const std::string& name = ir_.get_name(operation.id);
        if (name.empty() || operation.op != spv::OpLoad) return !name.empty();
        const uint32_t source = operation.operands[0];
        return name != ir_.get_name(source) || place_of(source) != 0 ||
               ir_.has_decoration(source, spv::DecorationBuiltIn);
    }

    const spirv_cross::ParsedIR& ir_;
    std::vector<Value> values_;
    std::unordered_map<uint32_t, std::span<const uint32_t>> chains_;
    std::unordered_map<uint32_t, Summary> summaries_;
};

}  // namespace

std::vector<uint32_t> find_temporaries(const spirv_cross::ParsedIR& ir) { return TemporaryFinder(ir).run(); }

}  // namespace umber::cross
