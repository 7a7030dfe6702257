#include "tools/cli/frame_files.h"

#include <algorithm>

#include "ir/support/format.h"
#include "tools/cli/data_files.h"
#include "tools/cli/npy.h"
#include "tools/cli/png.h"

namespace umber::cli {
namespace {

bool holds_floats(const std::string& path) { return has_extension(path, ".npy") || has_extension(path, ".bin"); }

/// A picture has its layers one below the other.
Image read_layers(Session& session, const std::string& path, const DrawState& state) {
    if (has_extension(path, ".bin"))
        throw bad_usage(format("`{}` has no size or format", path), "use `.npy` or `.png`");
    const std::string file = read_data(session, path);
    Image image = has_extension(path, ".npy") ? npy_to_image(path, file) : decode_picture(path, file);
    if (image.layers == 1 && image.height == uint64_t{state.height} * state.target_layers()) {
        image.height = state.height;
        image.layers = state.target_layers();
    }
    return image;
}

void save_image(Session& session, const std::string& path, const Image& image) {
    const bool is_stream = path == "-" || path.starts_with("/dev/std");
    if (!is_stream && !holds_floats(path) && !has_extension(path, ".png") && path != "/dev/null") {
        throw bad_usage(format("cannot tell what to write to `{}`", path), "use `.png`, `.npy` or `.bin`");
    }
    session.outputs.add(path, holds_floats(path) ? encode_image(path, image) : encode_png(path, image));
}

}  // namespace

void FrameFiles::add_to(Flags& flags) {
    flags.insert(
        flags.end(),
        {{"-o", "FILE", "The picture: .png, or .npy or .bin for floats; repeat it for more outputs", &pictures_},
         {"--over", "FILE", "Draw over this .png or .npy; repeat it for more outputs", &earlier_pictures_},
         {"--depth-out", "FILE", "Save the depth buffer, as .npy for another draw or a texture", &saved_depth_},
         {"--depth-in", "FILE", "Start the depth buffer as this .npy", &earlier_depth_}});
}

void FrameFiles::prepare(Session& session, Draw& draw, bool is_depth_test_given) const {
    DrawState& state = draw.state;
    if (std::ranges::any_of(pictures_, holds_floats)) state.float_format = ir::ImageFormat::Rgba32f;
    if (!saved_depth_.empty() || !earlier_depth_.empty()) {
        if (!is_depth_test_given) state.depth_test = Comparison::Less;
        if (!state.depth_test) throw bad_usage("there is no depth buffer with `--depth-test off`", "use `always`");
        if (state.samples > 1) throw bad_usage("a file holds one depth for each pixel, so `--samples` must be 1");
    }
    for (const std::string& path : earlier_pictures_) {
        draw.background.targets.push_back(read_layers(session, path, state));
    }
    if (!earlier_depth_.empty()) draw.background.depth = read_layers(session, earlier_depth_, state);
}

void FrameFiles::save(Session& session, const RunResult& result) const {
    if (pictures_.size() > result.targets.size()) {
        throw bad_usage(
            format("there are more `-o` files than the fragment shader has outputs ({})", result.targets.size()));
    }
    for (size_t i = 0; i < pictures_.size(); ++i) save_image(session, pictures_[i], result.targets[i]);
    if (!saved_depth_.empty() && result.depth) save_image(session, saved_depth_, *result.depth);
}

}  // namespace umber::cli
