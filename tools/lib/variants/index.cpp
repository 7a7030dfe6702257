#include "tools/lib/variants/index.h"

#include "backends/reflect/json_value.h"

namespace umber::variants {

void Index::add(const Variant& variant, const Output& output) {
    auto known = module_of_bytes_.find(output.bytes());
    if (known == module_of_bytes_.end()) {
        const reflect::EntryPoint& first = output.entry_points.front();
        modules_.push_back(
            {std::string(output.bytes()), output.entry_points.size() == 1 ? first.symbol : "", first.stage});
        known = module_of_bytes_.emplace(modules_.back().bytes, size32(modules_) - 1).first;
    }
    module_of_variant_[&variant] = known->second;
}

std::string Index::json(const std::vector<std::string>& files) const {
    Json json{{"version", kIndexVersion}, {"modules", Json::array()}, {"variants", Json::array()}};
    for (size_t i = 0; i < modules_.size(); ++i) {
        json["modules"].push_back({{"file", files[i]}, {"symbol", modules_[i].symbol}});
    }
    for (const Shader& shader : shaders_) {
        for (const Variant& variant : shader.variants) {
            if (variant.is_excluded) continue;
            Json values = Json::object();
            for (size_t i = 0; i < shader.axes.size(); ++i) {
                values[shader.axes[i].name] = shader.axes[i].values[variant.choices[i]];
            }
            json["variants"].push_back({{"key", variant.key},
                                        {"shader", shader.name},
                                        {"values", std::move(values)},
                                        {"module", module_of(variant)}});
        }
    }
    return json.dump(2, ' ', false, Json::error_handler_t::replace) + '\n';
}

}  // namespace umber::variants
