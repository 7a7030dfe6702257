#include "ir/text/parser.h"
#include "ir/text/spelling.h"
#include "ir/verify/checker.h"

namespace umber::ir::text {
namespace {

// Passes walk types recursively and member by member, so these bound their stack, time and memory.
constexpr uint32_t kMaxTypeDepth = 1024;
constexpr uint64_t kMaxTypeTreeSize = uint64_t{1} << 20;
constexpr uint32_t kMaxTypeScalars = uint32_t{1} << 28;

[[noreturn]] void fail_too_deep(Span span) {
    throw ParseError{codes::kIrLimit, span, format("types nest {} deep at most", kMaxTypeDepth)};
}

class TypeReader {
public:
    TypeReader(Parser& parser, uint32_t depth)
        : parser_(parser), tokens_(parser.tokens), types_(parser.module.types), depth_(depth) {}

    TypeId read() {
        if (tokens_.accept("*")) return types_.pointer(member());
        if (tokens_.accept("[")) return read_array();
        if (tokens_.accept("(")) return read_tuple();
        if (tokens_.accept("address")) return types_.address();
        if (tokens_.accept("coop")) return read_cooperative_matrix();
        if (tokens_.accept("spirv")) return read_declared();
        if (tokens_.accept("acceleration_structure")) return types_.acceleration_structure();
        if (tokens_.accept("ray_query")) return types_.ray_query();
        if (tokens_.accept("sampler")) return types_.sampler(false);
        if (tokens_.accept("comparison_sampler")) return types_.sampler(true);
        if (tokens_.at("vec") || tokens_.at("mat") || tokens_.at("image") || tokens_.at("sampled"))
            return read_generic();
        const Token name = tokens_.expect_name("a type");
        const std::optional<NumericName> numeric =
            name.kind == TokenKind::Word ? numeric_name(name.text) : std::nullopt;
        return numeric ? numeric_type(types_, *numeric) : parser_.types[name];
    }

private:
    TypeId member() { return parser_.read_type(depth_ + 1); }

    TypeId read_array() {
        const TypeId element = member();
        if (tokens_.accept("]")) return types_.unsized_array(element);
        tokens_.expect(";");
        ConstantId spec_length;
        if (tokens_.peek().kind == TokenKind::Constant) spec_length = parser_.read_constant(TypeTable::kU32);
        const uint32_t length =
            spec_length ? static_cast<uint32_t>(parser_.module.constants[spec_length].bits) : tokens_.expect_number();
        tokens_.expect("]");
        return types_.array(element, spec_length ? std::max(length, 1U) : length, spec_length);
    }

    TypeId read_tuple() {
        std::vector<Field> fields;
        tokens_.read_list(")", [&] {
            const TypeId type = member();
            fields.push_back({parser_.module.names.intern(std::to_string(fields.size())), type});
        });
        return types_.structure({}, fields);
    }

    TypeId read_generic() {
        const Token name = tokens_.take();
        tokens_.expect("<");
        TypeId type = name.text == "image" ? read_image() : member();
        if (name.text == "sampled") type = types_.sampled_image(type);
        if (name.text == "vec") type = types_.vector(type, read_count());
        if (name.text == "mat") {
            const uint32_t columns = read_count();
            const TypeId column = types_.vector(type, read_count());
            type = types_.matrix(parser_.admit(column, tokens_.since(name.span)), columns);
        }
        tokens_.expect(">");
        return type;
    }

    TypeId read_cooperative_matrix() {
        tokens_.expect("<");
        const TypeId scalar = member();
        MatrixShape shape;
        for (uint16_t* side : {&shape.rows, &shape.columns}) {
            tokens_.expect(",");
            *side = static_cast<uint16_t>(std::min<uint32_t>(tokens_.expect_number(), UINT16_MAX));
        }
        tokens_.expect(",");
        shape.use = tokens_.expect_one_of<MatrixUse>(kMatrixUseWords, "`a`, `b` or `accumulator`");
        tokens_.expect(">");
        return types_.cooperative_matrix(scalar, shape);
    }

    TypeId read_declared() {
        tokens_.expect("<");
        const DeclarationId id = parser_.read_declaration_name();
        const TypeId operand = tokens_.accept(",") ? member() : TypeId();
        tokens_.expect(">");
        return types_.declared(id, parser_.module.declarations[id].name, operand);
    }

    uint32_t read_count() {
        tokens_.expect(",");
        if (!tokens_.at("2") && !tokens_.at("3") && !tokens_.at("4")) tokens_.fail_expecting("2, 3 or 4");
        return tokens_.expect_number();
    }

    TypeId read_image() {
        ImageShape shape{.dimension = tokens_.expect_one_of<ImageDimension>(
                             kDimensionWords, "`1d`, `2d`, `3d`, `cube`, `buffer` or `attachment`")};
        tokens_.expect(",");
        const TypeId texel = member();
        while (tokens_.accept(",")) {
            if (tokens_.accept("array")) {
                shape.is_array = true;
            } else if (tokens_.accept("depth")) {
                shape.is_depth = true;
            } else if (tokens_.accept("multisampled")) {
                shape.is_multisampled = true;
            } else {
                if (!tokens_.accept("storage")) tokens_.fail_expecting("`array`, `depth`, `multisampled` or `storage`");
                shape.is_storage = true;
                if (!tokens_.accept("(")) continue;
                shape.format = tokens_.expect_one_of<ImageFormat>(kFormatWords, "an image format");
                tokens_.expect(")");
            }
        }
        return types_.image(texel, shape);
    }

    Parser& parser_;
    Tokens& tokens_;
    TypeTable& types_;
    const uint32_t depth_;
};

}  // namespace

TypeId Parser::read_type(uint32_t depth) {
    const Span first = tokens.peek().span;
    if (depth > kMaxTypeDepth) fail_too_deep(first);
    const TypeId type = TypeReader(*this, depth).read();
    return admit(type, tokens.since(first));
}

TypeId Parser::admit(TypeId id, Span span) {
    if (tree_sizes.find(id.index) != nullptr) return id;
    if (const char* problem = type_problem(module, id)) throw ParseError{codes::kIrInvalid, span, problem};
    const Type& type = module.types[id];
    if (type.depth > kMaxTypeDepth) fail_too_deep(span);

    const auto size_of = [&](TypeId member) {
        const uint64_t* size = tree_sizes.find(member.index);
        return size != nullptr ? *size : 0;
    };
    uint64_t tree_size = 1 + size_of(type.element);
    for (const Field& field : type.fields) tree_size += size_of(field.type);
    if (tree_size > kMaxTypeTreeSize || type.scalar_count > kMaxTypeScalars) {
        throw ParseError{
            codes::kIrLimit, span,
            format("a type has {} nested fields and {} scalars at most", kMaxTypeTreeSize, kMaxTypeScalars)};
    }
    tree_sizes[id.index] = tree_size;
    return id;
}

}  // namespace umber::ir::text
