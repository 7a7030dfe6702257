#include "tools/lib/launch/commands.h"

#include "backends/device/refuse.h"
#include "ir/scalar_bits.h"

namespace umber::launcher {
namespace {

constexpr uint32_t kTimestampsOfPool = 64;

}  // namespace

Commands::Commands(std::shared_ptr<Context> context)
    : context_(std::move(context)),
      device_(context_->device()),
      vk_(device_.vk()),
      recording_(device_, context_->queue_mutex()) {
    reset();
}

void Commands::reset() {
    auto empty = std::make_unique<Contents>(device_);
    recording_.begin();
    contents_ = std::move(empty);
}

void Commands::require_open() const {
    if (!recording_.is_open()) refuse("these commands have been submitted; reset them to record others");
}

Access Commands::access(const BufferPointer& buffer, uint64_t offset, uint64_t size, bool writes) {
    require_open();
    buffer->require_context(*context_, "the buffer");
    size = buffer->checked_size(offset, size);
    contents_->resources.insert(buffer);
    return {buffer.get(), offset, offset + size, writes};
}

void Commands::order(List<Access> accesses) {
    if (contents_->hazards.add(accesses)) recording_.barrier();
}

void Commands::prepare(const std::shared_ptr<const Kernel>& kernel, const Arguments& arguments,
                       std::vector<Access> accesses) {
    require_open();
    kernel->require_context(*context_, "the kernel");
    arguments.check_for(*kernel);
    contents_->resources.insert(kernel);
    if (kernel->uses_addresses()) accesses.emplace_back();

    Bytes push;
    for (size_t index = 0; index < kernel->entry().resources.size(); ++index) {
        const reflect::Resource& resource = kernel->entry().resources[index];
        if (!resource.is_used) continue;
        for (const Descriptor& given : arguments.descriptors_of(index)) {
            if (resource.kind == reflect::ResourceKind::PushConstants) {
                push = given.bytes;
                push.resize((kernel->entry().types[resource.type].size + 3) / 4 * 4);
            }
            if (given.buffer) accesses.push_back(access(given.buffer, given.offset, given.size, resource.is_written));
            if (given.sampler) contents_->resources.insert(given.sampler);
            if (!given.view) continue;
            contents_->resources.insert(given.view);
            const uint32_t level = given.view->first_level();
            accesses.push_back({&given.view->image(), level, level + given.view->level_count(), resource.is_written});
        }
    }
    const std::vector<VkDescriptorSet> sets = contents_->sets.write(*kernel, arguments);

    order(accesses);
    VkCommandBuffer commands = recording_.commands();
    if (std::exchange(contents_->bound_kernel, kernel.get()) != kernel.get()) {
        vk_.CmdBindPipeline(commands, VK_PIPELINE_BIND_POINT_COMPUTE, kernel->pipeline());
    }
    if (!sets.empty()) {
        vk_.CmdBindDescriptorSets(commands, VK_PIPELINE_BIND_POINT_COMPUTE, kernel->layout(), 0, size32(sets),
                                  sets.data(), 0, nullptr);
    }
    if (!push.empty()) {
        vk_.CmdPushConstants(commands, kernel->layout(), VK_SHADER_STAGE_COMPUTE_BIT, 0, size32(push), push.data());
    }
}

void Commands::dispatch(const std::shared_ptr<const Kernel>& kernel, const Arguments& arguments,
                        std::array<uint32_t, 3> groups) {
    constexpr std::string_view kCounts[] = {"workgroups along x", "workgroups along y", "workgroups along z"};
    for (size_t axis = 0; axis < 3; ++axis) {
        device_.require_within(groups[axis], device_.limits().maxComputeWorkGroupCount[axis], kCounts[axis]);
    }
    prepare(kernel, arguments, {});
    if (std::ranges::min(groups) != 0) vk_.CmdDispatch(recording_.commands(), groups[0], groups[1], groups[2]);
}

void Commands::dispatch_indirect(const std::shared_ptr<const Kernel>& kernel, const Arguments& arguments,
                                 const BufferPointer& counts, uint64_t offset) {
    if (offset % 4 != 0) refuse("the offset of a dispatch's counts must be a multiple of 4");
    prepare(kernel, arguments, {access(counts, offset, sizeof(VkDispatchIndirectCommand), false)});
    vk_.CmdDispatchIndirect(recording_.commands(), counts->handle(), offset);
}

void Commands::copy(const BufferPointer& to, uint64_t to_offset, const BufferPointer& from, uint64_t from_offset,
                    uint64_t size) {
    const Access read = access(from, from_offset, size, false);
    const VkBufferCopy range{from_offset, to_offset, read.end - read.begin};
    const Access write = access(to, to_offset, range.size, true);
    if (to == from && read.begin < write.end && write.begin < read.end) refuse("a copy cannot overlap itself");
    if (range.size == 0) return;
    order(std::array{read, write});
    vk_.CmdCopyBuffer(recording_.commands(), from->handle(), to->handle(), 1, &range);
}

void Commands::fill(const BufferPointer& buffer, uint64_t offset, uint64_t size, uint32_t word) {
    const Access write = access(buffer, offset, size, true);
    if (write.begin % 4 != 0 || write.end % 4 != 0) refuse("a fill's offset and size must be multiples of 4");
    if (write.begin == write.end) return;
    order({&write, 1});
    vk_.CmdFillBuffer(recording_.commands(), buffer->handle(), offset, write.end - write.begin, word);
}

void Commands::barrier() {
    require_open();
    recording_.barrier();
    contents_->hazards.clear();
}

uint32_t Commands::timestamp() {
    require_open();
    if (context_->timestamp_bits() == 0) device_.lacks("timestamps");
    std::vector<VkQueryPool>& pools = contents_->timestamp_pools;
    const uint32_t index = contents_->timestamp_count;
    if (index % kTimestampsOfPool == 0) {
        const VkQueryPoolCreateInfo info{.sType = VK_STRUCTURE_TYPE_QUERY_POOL_CREATE_INFO,
                                         .queryType = VK_QUERY_TYPE_TIMESTAMP,
                                         .queryCount = kTimestampsOfPool};
        pools.push_back(
            contents_->objects.create(vk_.CreateQueryPool, vk_.DestroyQueryPool, info, "create timestamps"));
        vk_.CmdResetQueryPool(recording_.commands(), pools.back(), 0, kTimestampsOfPool);
    }
    barrier();
    vk_.CmdWriteTimestamp(recording_.commands(), VK_PIPELINE_STAGE_BOTTOM_OF_PIPE_BIT, pools.back(),
                          index % kTimestampsOfPool);
    return contents_->timestamp_count++;
}

uint64_t Commands::ticks(uint32_t timestamp) const {
    uint64_t count = 0;
    vulkan::check(vk_.GetQueryPoolResults(device_.handle(), contents_->timestamp_pools[timestamp / kTimestampsOfPool],
                                          timestamp % kTimestampsOfPool, 1, sizeof(count), &count, sizeof(count),
                                          VK_QUERY_RESULT_64_BIT),
                  "read a timestamp");
    return count;
}

double Commands::elapsed(uint32_t from, uint32_t to) {
    if (from > to) refuse("timestamp {} comes after {}", from, to);
    if (to >= contents_->timestamp_count) refuse("there is no timestamp {} among {}", to, contents_->timestamp_count);
    if (recording_.is_open()) refuse("these commands have not been submitted");
    wait();
    constexpr double kNanosecond = 1e-9;
    const uint64_t count = (ticks(to) - ticks(from)) & ir::width_mask(context_->timestamp_bits());
    return static_cast<double>(count) * device_.limits().timestampPeriod * kNanosecond;
}

}  // namespace umber::launcher
