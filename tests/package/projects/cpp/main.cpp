#include <iostream>
#include <umber/launch.hpp>
#include <umber/umber.hpp>

#include "post/scale.umb.h"
#include "scale.umb.h"
#include "variants.toml.h"

static_assert(shaders::scale::BIAS == 0.5F && shaders::post_scale::BIAS == 0.5F);

namespace {

std::string_view bytes_of(const void* data, size_t size) { return {static_cast<const char*>(data), size}; }

/// Runs a module of scale.umb on 1, 2, 3 and 4.
bool scales(std::string_view spirv, const umber::Result& reflected, const std::vector<float>& expected) {
    const umber::launch::Device device;
    const auto kernel = device.kernel(spirv, std::string(reflected.reflection()));
    const auto values = device.buffer(std::vector<float>{1, 2, 3, 4});
    shaders::scale::Params params;
    params.factor = 10;
    params.offset = {0, 100};
    device.commands().dispatch(kernel, kernel.arguments().set("values", values).set_value("params", params), 1).run();
    std::cout << device.error();
    return values.read<float>() == expected;
}

}  // namespace

int main() {
    const umber::Compiler compiler;
    const umber::Options options = umber::Options().define("BIAS", "0.5");
    const umber::Result scale = compiler.compile_file(SHADER_FOLDER "/scale.umb", options);
    const umber::Result post = compiler.compile_file(SHADER_FOLDER "/post/scale.umb", options);
    const variants_module* variant = variants_scale(1);

    const bool is_right = post.bytes() == bytes_of(post_scale_spv, sizeof post_scale_spv) &&
                          scales(bytes_of(scale_spv, sizeof scale_spv), scale, {110.5, 120.5, 130.5, 140.5}) &&
                          scales(bytes_of(variant->data, variant->size), scale, {118, 128, 138, 148});
    std::cout << scale.log() << post.log() << (is_right ? "checked\n" : "wrong\n");
}
