#include "frontend/syntax/ast.h"

namespace umber::ast {

std::string_view spelling(BinaryOp op) {
    static constexpr std::string_view kTexts[] = {"+",  "-",  "*",  "/", "%",  "&", "|",  "^",  "<<",
                                                  ">>", "==", "!=", "<", "<=", ">", ">=", "&&", "||"};
    return kTexts[static_cast<size_t>(op)];
}

}  // namespace umber::ast
