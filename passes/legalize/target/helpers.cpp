#include "passes/legalize/target/helpers.h"

#include <array>

namespace umber::passes {

using namespace ir;

Value Helpers::call(Builder& builder, std::string_view name, List<Value> arguments, const Definition& define) {
    const Symbol symbol = module_.names.intern(name);
    const uint64_t key = pair_key(symbol.index, builder.type_of(arguments[0]).index);
    if (functions_.find(key) == nullptr) {
        constexpr std::array kParamNames{"x", "y"};
        Function helper{.name = symbol, .inlining = Inlining::Never};
        Builder body(module_);
        Values params;
        for (const Value argument : arguments) {
            helper.params.push_back(builder.type_of(argument));
            params.push_back(body.param(helper.params.back(), module_.names.intern(kParamNames.at(params.size()))));
        }
        const Value result = define(body, params);
        helper.result = body.type_of(result);
        body.return_value(result);
        helper.body = body.finish();
        functions_[key] = module_.functions.push(std::move(helper));
    }
    return builder.call(functions_[key], arguments);
}

}  // namespace umber::passes
