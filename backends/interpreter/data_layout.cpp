#include "backends/interpreter/data_layout.h"

#include <algorithm>

#include "backends/device/device.h"
#include "ir/fold/compute.h"
#include "ir/scalar_bits.h"
#include "ir/support/format.h"

namespace umber::interpreter {
namespace {

using device::Error;
using ir::Layout;
using ir::TypeId;
using ir::TypeKind;

std::optional<uint64_t> specialize(const ir::Module& module, const ir::Constant& constant,
                                   List<std::optional<uint64_t>> earlier, List<reflect::Specialization> given) {
    const ir::NumberShape shape = ir::shape_of(module.types, constant.type);
    if (constant.kind == ir::ConstantKind::Spec) {
        const auto found = std::ranges::find(given, constant.spec_id, &reflect::Specialization::id);
        if (found == given.end()) return constant.bits;
        return shape.kind == TypeKind::Bool ? uint64_t{found->bits != 0} : found->bits & ir::width_mask(shape.width);
    }
    if (constant.kind != ir::ConstantKind::SpecOp) return constant.bits;

    SmallVector<ir::Numbers> operands;
    for (const ir::ConstantId part : constant.parts) {
        const std::optional<uint64_t>& bits = earlier[part.index];
        if (!bits) return std::nullopt;
        operands.push_back({ir::shape_of(module.types, module.constants[part].type), &*bits});
    }
    uint64_t result = 0;
    if (ir::compute(constant.op, shape, operands, &result) == ir::Computed::Fault) return std::nullopt;
    return result;
}

}  // namespace

uint32_t require_cells(uint64_t count) {
    if (count <= kMaxCells) return static_cast<uint32_t>(count);
    throw Error(Error::Kind::Unsupported,
                format("the shader holds more than {} scalars at once, which is the interpreter's limit", kMaxCells));
}

DataLayout::DataLayout(const ir::Module& module, List<reflect::Specialization> specializations)
    : module_(module), buffer_layouts_(module.types) {
    // A constant's parts are older than it is.
    for (uint32_t index = 0; index < module.constants.size(); ++index) {
        bits_.push_back(specialize(module, module.constants[ir::ConstantId(index)], bits_, specializations));
    }
}

uint64_t DataLayout::bits(ir::ConstantId scalar, std::string_view what) const {
    if (const std::optional<uint64_t>& bits = bits_[scalar.index]) return *bits;
    throw Error(Error::Kind::BadJob, format("these specialization constants make {} undefined", what));
}

uint32_t DataLayout::positive(ir::ConstantId scalar, std::string_view what) const {
    if (const uint64_t value = bits(scalar, what)) return static_cast<uint32_t>(value);
    throw Error(Error::Kind::BadJob, format("these specialization constants make {} zero", what));
}

void DataLayout::write(ir::ConstantId id, uint64_t* cells) {
    const ir::Constant& constant = module_.constants[id];
    if (module_.types[constant.type].is_scalar()) *cells = bits(id);
    if (constant.kind != ir::ConstantKind::Composite) return;
    const bool is_specialized = static_cast<bool>(module_.types[constant.type].spec_length);
    const uint32_t count = std::min(size32(constant.parts), is_specialized ? length(constant.type) : UINT32_MAX);
    for (uint32_t member = 0; member < count; ++member) {
        write(constant.parts[member], cells + offset(constant.type, member, Layout::None) / kCellBytes);
    }
}

uint32_t DataLayout::length(TypeId id) const {
    const ir::Type& type = module_.types[id];
    return type.spec_length ? positive(type.spec_length, "an array's length") : type.count;
}

uint32_t DataLayout::cells(TypeId id) {
    const ir::Type& type = module_.types[id];
    if (!type.is_specialized) return require_cells(type.scalar_count);
    if (type.fields.empty()) return require_cells(uint64_t{length(id)} * cells(type.element));
    return static_cast<uint32_t>(offset(id, size32(type.fields), Layout::None) / kCellBytes);
}

uint64_t DataLayout::stride(TypeId sequence, Layout layout) {
    if (layout != Layout::None) return buffer_layouts_.of(sequence, layout).stride;
    return uint64_t{cells(module_.types[sequence].element)} * kCellBytes;
}

uint64_t DataLayout::offset(TypeId aggregate, uint32_t member, Layout layout) {
    const ir::Type& type = module_.types[aggregate];
    if (type.fields.empty()) return member * stride(aggregate, layout);
    if (layout != Layout::None) return buffer_layouts_.of(aggregate, layout).offsets[member];
    if (field_cells_.find(aggregate.index) == nullptr) {
        std::vector<uint32_t> starts{0};
        for (const ir::Field& field : type.fields) starts.push_back(require_cells(starts.back() + cells(field.type)));
        field_cells_[aggregate.index] = std::move(starts);
    }
    return uint64_t{field_cells_[aggregate.index][member]} * kCellBytes;
}

uint8_t DataLayout::scalar_bytes(TypeId type, Layout layout) {
    return static_cast<uint8_t>(layout == Layout::None ? kCellBytes : buffer_layouts_.of(type, layout).size);
}

void DataLayout::list_scalars(TypeId id, Layout layout, uint64_t start, std::vector<Scalar>& scalars) {
    const ir::Type& type = module_.types[id];
    if (type.is_scalar()) return scalars.push_back({start, scalar_bytes(id, layout), type.kind == TypeKind::Bool});
    const uint32_t first = size32(scalars);
    const uint32_t count = type.fields.empty() ? length(id) : size32(type.fields);
    for (uint32_t member = 0; member < count; ++member) {
        const uint32_t at = size32(scalars);
        list_scalars(module_.types.member(id, member), layout, start + offset(id, member, layout), scalars);
        if (type.kind != TypeKind::Enum || member == 0) continue;
        scalars[at].payload_size = size32(scalars) - at;
        scalars[at].tag_distance = at - first;
        scalars[at].tag = type.fields[member].tag;
    }
}

uint32_t DataLayout::finest_grain(TypeId id, Layout layout) {
    const ir::Type& type = module_.types[id];
    if (type.is_scalar()) return scalar_bytes(id, layout);
    if (type.fields.empty()) return finest_grain(type.element, layout);
    const uint64_t key = pair_key(id.index, static_cast<uint32_t>(layout));
    if (const uint32_t* known = grains_.find(key)) return *known;
    uint32_t grain = kCellBytes;
    for (const ir::Field& field : type.fields) grain = std::min(grain, finest_grain(field.type, layout));
    return grains_[key] = grain;
}

std::string DataLayout::path_to(TypeId id, Layout layout, uint64_t at) {
    std::string path;
    while (!module_.types[id].is_scalar() && module_.types[id].kind != TypeKind::Enum) {
        const ir::Type& type = module_.types[id];
        uint32_t member = 0;
        if (type.fields.empty()) {
            member = static_cast<uint32_t>(at / stride(id, layout));
            path += type.kind == TypeKind::Vector ? format(".{}", "xyzw"[member % 4]) : format("[{}]", member);
        } else {
            while (member + 1 < type.fields.size() && offset(id, member + 1, layout) <= at) ++member;
            path += format(".{}", module_.names.text(type.fields[member].name));
        }
        at -= offset(id, member, layout);
        id = type.fields.empty() ? type.element : type.fields[member].type;
    }
    return path;
}

}  // namespace umber::interpreter
