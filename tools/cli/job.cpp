#include "tools/cli/job.h"

#include <algorithm>

#include "backends/device/refuse.h"
#include "tools/cli/data_files.h"
#include "tools/cli/flag_values.h"
#include "tools/cli/image_shapes.h"
#include "tools/cli/npy.h"
#include "tools/cli/png.h"
#include "tools/cli/scene/scene_file.h"
#include "tools/lib/codes.h"
#include "tools/lib/runner/pointers.h"
#include "tools/lib/runner/resource_arguments.h"

namespace umber::cli {

using ir::ImageFormat;
using ir::TypeKind;

const reflect::EntryPoint& require_entry(const Selection& selection) {
    if (selection.entry != nullptr) return *selection.entry;
    throw bad_usage(selection.error,
                    selection.candidates > 1
                        ? "choose one with `--entry`"
                        : "`umber run` is for compute, `umber render` for drawing, `umber trace` for rays");
}

bool Job::parse(const Invocation& invocation, Flags flags) {
    flags.insert(
        flags.end(),
        {{"--in", "NAME=FILE", "Fill a parameter from raw bytes, .npy, .png or a scene", &input_flags_},
         {"--out", "NAME=FILE[:SIZE]", "Save a parameter; it starts as BYTES or WIDTHxHEIGHT zeros", &output_flags_},
         {"--set", "PATH=VALUE", "Set a field, a specialization constant or a sampler", &settings_},
         {"--print", "NAME", "Show a buffer afterwards, by its type", &printed_}});
    DeviceFlags device(DeviceKind::Vulkan);
    device.add_to(flags);
    if (!session_.parse(invocation, std::move(flags))) return false;
    device_ = device.resolve(session_.options);
    return true;
}

std::vector<std::string> Job::paths() const {
    std::vector<std::string> paths;
    for (const std::vector<std::string>* flags : {&input_flags_, &output_flags_, &settings_, &printed_}) {
        for (const std::string& text : *flags) paths.push_back(text.substr(0, text.find('=')));
    }
    return paths;
}

Arguments Job::load(std::vector<const reflect::EntryPoint*> entries, Mesh* mesh) {
    entries_ = std::move(entries);
    pointees_ = runner::describe_pointees(entries_, settings_);
    for (const reflect::EntryPoint& entry : pointees_) entries_.push_back(&entry);
    Arguments arguments{.settings = settings_};
    for (const std::string& text : input_flags_) {
        if (mesh != nullptr && load_vertex_input(text, *mesh)) continue;
        const Transfer input = parse_transfer("--in", text);
        const auto& [entry, resource, name] = input.parameter;
        if (resource->is_buffer()) {
            arguments.buffers[name] = read_buffer(input.path, *entry, resource->type);
        } else if (resource->kind == reflect::ResourceKind::AccelerationStructure) {
            load_scene(input, arguments);
        } else {
            const Image& image = arguments.images[name] = read_image(input);
            if (first_image_size_.empty()) first_image_size_ = {image.width, image.height};
        }
    }
    for (const std::string& text : output_flags_) {
        prepare_output(outputs_.emplace_back(parse_transfer("--out", text)), arguments);
    }
    for (const std::string& name : printed_) {
        if (find("--print", name).resource->is_buffer()) continue;
        throw bad_usage(format("`{}` is an image or a scene, and `--print` shows buffers", name),
                        "save an image with `--out`");
    }
    return arguments;
}

Job::Parameter Job::find(std::string_view flag, const std::string& name) const {
    std::vector<std::string> names;
    for (const reflect::EntryPoint* entry : entries_) {
        for (const reflect::Resource& resource : entry->resources) {
            if (resource.kind == reflect::ResourceKind::Sampler) continue;
            if (runner::is_argument_name(name, resource)) return {entry, &resource, name};
            const std::string listed = runner::argument_pattern(resource);
            if (std::find(names.begin(), names.end(), listed) == names.end()) names.push_back(listed);
        }
        if (flag != "--in" || entry->stage != ir::Stage::Vertex) continue;
        for (const reflect::Varying& input : entry->inputs) names.push_back(input.name);
    }
    throw bad_usage(format("`{}` names `{}`, but there is no such buffer or image", flag, name),
                    "the program has " + list_names(names));
}

Job::Transfer Job::parse_transfer(std::string_view flag, const std::string& text) const {
    const size_t equals = text.find('=');
    if (equals == std::string::npos || equals + 1 == text.size()) {
        throw bad_usage(format("expected `{} NAME=FILE`, found `{} {}`", flag, flag, text));
    }
    Transfer transfer{find(flag, text.substr(0, equals)), text.substr(equals + 1)};
    const size_t colon = transfer.path.rfind(':');
    if (colon == std::string::npos || (flag == "--in" && transfer.parameter.resource->is_buffer())) return transfer;
    const std::string size = transfer.path.substr(colon + 1);
    if (size.find_first_of("./") != std::string::npos) return transfer;
    transfer.size = parse_numbers(size, 'x');
    transfer.path.resize(colon);
    if (transfer.size.empty() || transfer.size.size() > 3 || transfer.path.empty()) {
        throw bad_usage(format("`{}` does not end in a file and a size", text),
                        "a size is BYTES for a buffer, and WIDTHxHEIGHT or WIDTHxHEIGHTxLAYERS for an image");
    }
    return transfer;
}

bool Job::load_vertex_input(const std::string& text, Mesh& mesh) {
    for (const reflect::EntryPoint* entry : entries_) {
        for (const reflect::Varying& input : entry->inputs) {
            if (entry->stage != ir::Stage::Vertex || !text.starts_with(input.name + "=")) continue;
            // As a slice, so that a NumPy array is checked against the input's type.
            reflect::EntryPoint slice{.types = entry->types};
            slice.types.push_back({.kind = TypeKind::UnsizedArray,
                                   .name = format("[{}]", entry->types[input.type].name),
                                   .stride = entry->types[input.type].size,
                                   .element = input.type});
            mesh.attributes[input.name] = read_buffer(text.substr(input.name.size() + 1), slice, size32(entry->types));
            return true;
        }
    }
    return false;
}

Bytes Job::read_buffer(const std::string& path, const reflect::EntryPoint& entry, uint32_t type) {
    const std::string file = read_data(session_, path);
    if (has_extension(path, ".npy")) return npy_to_buffer(path, file, entry.types, type);
    if (!is_picture(path)) return {file.begin(), file.end()};
    const std::string& name = entry.types[type].name;
    const ImageFormat pixel = name.starts_with("[vec4")  ? ImageFormat::Rgba32f
                              : name.starts_with("[f32") ? ImageFormat::R32f
                                                         : ImageFormat::Rgba8;
    return convert(decode_picture(path, file), pixel).texels;
}

Image Job::read_image(const Transfer& input) {
    const auto& [entry, resource, name] = input.parameter;
    const std::string file = read_data(session_, input.path);
    const bool is_raw = !is_picture(input.path) && !has_extension(input.path, ".npy");
    if (is_raw && input.size.empty()) {
        throw bad_usage(format("the raw texels for `{}` have no size", name),
                        format("write `--in {}={}:WIDTHxHEIGHT`", name, input.path));
    }
    if (file.empty()) throw bad_file(input.path, "it is empty");
    Image image = is_raw                   ? Image{.texels = {file.begin(), file.end()}}
                  : is_picture(input.path) ? decode_picture(input.path, file)
                                           : npy_to_image(input.path, file);
    set_size(image, input.size.empty() ? natural_size(image, resource->image) : input.size, resource->image);
    if (is_raw) {
        const uint64_t texel_bytes = file.size() / std::max<uint64_t>(texel_count(image, 0), 1);
        image.format = raw_format(*resource, entry->types[resource->type].kind, texel_bytes);
    }
    return runner::with_levels_for(*resource, std::move(image));
}

void Job::load_scene(const Transfer& input, Arguments& arguments) {
    SceneFile file = read_scene(input.path, [&](const std::string& path) { return read_data(session_, path); });
    const auto is_blank = [](const Trace& trace) {
        return trace.generation.shaders.empty() && trace.misses.empty() && trace.hit_groups.empty() &&
               trace.callables.empty() && !trace.recursion;
    };
    if (is_blank(pipeline_)) pipeline_ = std::move(file.pipeline);
    arguments.scenes[input.parameter.name] = std::move(file.scene);
    for (const reflect::EntryPoint* entry : entries_) {
        for (const reflect::Resource& resource : entry->resources) {
            if (resource.name != "triangles" || resource.kind != reflect::ResourceKind::StorageBuffer) continue;
            if (std::optional<Bytes> bytes = feed_triangles(file.meshes, entry->types, resource.type)) {
                arguments.buffers.try_emplace(resource.name, std::move(*bytes));
            }
        }
    }
}

void Job::prepare_output(Transfer& output, Arguments& arguments) const {
    const auto& [entry, resource, name] = output.parameter;
    if (!resource->is_buffer() && !resource->is_image())
        throw bad_usage(format("`{}` is a scene, which a shader cannot change", name));
    if (resource->is_image() && !resource->image.is_storage) {
        throw bad_usage(format("`{}` is a texture, which a shader cannot change", name));
    }
    if (resource->is_image() && arguments.images.contains(name)) return;
    if (resource->is_image() || is_picture(output.path)) {
        if (output.size.empty()) output.size = first_image_size_;
        if (output.size.empty()) {
            throw bad_usage(format("the picture in `{}` has no size", name),
                            format("write `--out {}={}:WIDTHxHEIGHT`", name, output.path));
        }
        Image image{.format = resource->is_image() ? raw_format(*resource, entry->types[resource->type].kind, 16)
                                                   : pixel_format(*entry, *resource)};
        set_size(image, output.size, resource->image);
        if (byte_size(image) > kMaxDataBytes)
            throw bad_usage(format("`{}` would exceed {} bytes", name, kMaxDataBytes));
        if (resource->is_image()) arguments.images[name] = image;
        if (resource->is_buffer()) arguments.buffers.try_emplace(name, byte_size(image));
    } else if (!output.size.empty()) {
        if (output.size.size() > 1 || output.size[0] > kMaxDataBytes) {
            throw bad_usage(format("the size of the buffer `{}` is a number of bytes up to {}", name, kMaxDataBytes));
        }
        arguments.buffers.try_emplace(name, output.size[0]);
    }
}

RunResult Job::run(const std::function<RunResult(Runner&)>& work) const {
    RunResult result;
    with_runner(device_, [&](Runner& runner) { result = work(runner); });

    std::string lines;
    for (const PrintedLine& line : result.printed) lines += line.text + '\n';
    print(lines);
    print_error(result.rendered);
    session_.note_errors(result.faults);
    if (!result.faults.empty()) throw Failure{result.status};
    if (!result.ok()) {
        throw Failure{
            result.status, codes::kRunFailed.id, result.error,
            result.lacks_argument ? "`--in NAME=FILE` fills a parameter, and `--out NAME=FILE:SIZE` sizes one" : ""};
    }
    if (result.validation_messages.empty()) return result;
    throw Failure{Status::InternalError, codes::kRunFailed.id, result.validation_messages.front()};
}

void Job::save(const RunResult& result) {
    for (const Transfer& output : outputs_) {
        const reflect::Resource& resource = *output.parameter.resource;
        session_.outputs.add(output.path, resource.is_buffer()
                                              ? encode_buffer(output, result.buffers.at(output.parameter.name))
                                              : encode_image(output.path, result.images.at(output.parameter.name)));
    }
    for (const std::string& name : printed_) {
        const Parameter buffer = find("--print", name);
        print(format("{} = {}\n", name,
                     format_buffer(*buffer.entry, *buffer.resource, result.buffers.at(name), &result)));
    }
}

std::string Job::encode_buffer(const Transfer& output, const Bytes& bytes) {
    const auto& [entry, resource, name] = output.parameter;
    if (has_extension(output.path, ".npy")) return buffer_to_npy(bytes, entry->types, resource->type);
    if (!is_picture(output.path)) return {bytes.begin(), bytes.end()};
    Image image{.format = pixel_format(*entry, *resource), .texels = bytes};
    set_size(image, output.size, {});
    if (bytes.size() < byte_size(image) || byte_size(image) == 0) {
        throw bad_usage(format("`{}` does not hold {}x{} pixels", name, image.width, image.height));
    }
    return encode_image(output.path, image);
}

}  // namespace umber::cli
