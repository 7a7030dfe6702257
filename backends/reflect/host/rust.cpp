// A Rust module, for rustc 1.63 or later and any edition.
//
// No type has hidden padding or an invalid value, which is what makes it safe to view as bytes. That is why an enum is
// a struct here: a GPU may write any tag.
#include <cmath>
#include <set>

#include "backends/reflect/host/code.h"
#include "backends/reflect/host/lines.h"
#include "backends/reflect/host/model.h"
#include "ir/scalar_bits.h"

namespace umber::reflect {
namespace host {
namespace {

using ir::TypeKind;

constexpr std::string_view kRustReserved[] = {
    "Plain", "bytes_of", "bytes_of_mut", "generated", "core", "_value", "_bytes", "_result", "_N",  "bool", "str",
    "usize", "u8",       "u16",          "u32",       "u64",  "i8",     "i16",    "i32",     "i64", "f32",  "f64"};

constexpr std::string_view kPrelude = R"(/// A type with no hidden padding, for which any bytes are a value.
pub unsafe trait Plain {}
unsafe impl<T: Plain> Plain for [T] {}
unsafe impl<T: Plain, const _N: usize> Plain for [T; _N] {}

pub fn bytes_of<T: Plain + ?core::marker::Sized>(_value: &T) -> &[u8] {
    unsafe { core::slice::from_raw_parts(_value as *const T as *const u8, core::mem::size_of_val(_value)) }
}

pub fn bytes_of_mut<T: Plain + ?core::marker::Sized>(_value: &mut T) -> &mut [u8] {
    let _bytes = core::mem::size_of_val(_value);
    unsafe { core::slice::from_raw_parts_mut(_value as *mut T as *mut u8, _bytes) }
}

macro_rules! plain {
    ($($name:ty),*) => { $(unsafe impl Plain for $name {})* };
}
plain!(u8, u16, u32, u64, i8, i16, i32, i64, f32, f64);

// Checks a struct's size and offsets: a byte that is set at a field's offset must be that field's first.
macro_rules! layout {
    ($name:ty, $size:expr $(, $field:ident at $offset:expr)*) => {
        const _: () = assert!(core::mem::size_of::<$name>() == $size);
        $(const _: () = unsafe {
            let mut _bytes = [0u8; $size];
            _bytes[$offset] = 1;
            let _value: $name = core::mem::transmute(_bytes);
            assert!(*(core::ptr::addr_of!(_value.$field) as *const u8) == 1);
        };)*
        plain!($name);
        impl core::default::Default for $name {
            fn default() -> Self { unsafe { core::mem::zeroed() } }
        }
    };
}
)";

constexpr std::string_view kRustPadded = R"(// An element that the layout follows with some unused bytes.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct {0}<T, const _N: usize> {{
    pub value: T,
    pub _pad0: [u8; _N],
}}
impl<T, const _N: usize> core::convert::From<T> for {0}<T, _N> {{
    fn from(_value: T) -> Self {{ Self {{ value: _value, _pad0: [0; _N] }} }}
}}
impl<T: core::default::Default, const _N: usize> core::default::Default for {0}<T, _N> {{
    fn default() -> Self {{ Self {{ value: T::default(), _pad0: [0; _N] }} }}
}}
)";

// A derive would ask the same of `T`, which may hold the pointer.
constexpr std::string_view kRustPointer =
    R"(// The device address of a T, as vkGetBufferDeviceAddress gives it. Zero is null.
#[repr(transparent)]
pub struct {0}<T> {{
    pub address: u64,
    target: core::marker::PhantomData<fn() -> T>,
}}
impl<T> {0}<T> {{
    pub const NULL: Self = Self::new(0);
    pub const fn new(_value: u64) -> Self {{ Self {{ address: _value, target: core::marker::PhantomData }} }}
    pub const fn add(self, _value: u64) -> Self {{ Self::new(self.address + _value * core::mem::size_of::<T>() as u64) }}
}}
impl<T> core::marker::Copy for {0}<T> {{}}
impl<T> core::clone::Clone for {0}<T> {{
    fn clone(&self) -> Self {{ *self }}
}}
impl<T> core::default::Default for {0}<T> {{
    fn default() -> Self {{ Self::NULL }}
}}
impl<T> core::cmp::PartialEq for {0}<T> {{
    fn eq(&self, _value: &Self) -> bool {{ self.address == _value.address }}
}}
impl<T> core::cmp::Eq for {0}<T> {{}}
impl<T> core::fmt::Debug for {0}<T> {{
    fn fmt(&self, _result: &mut core::fmt::Formatter<'_>) -> core::fmt::Result {{ write!(_result, "{{:#x}}", self.address) }}
}}
unsafe impl<T> Plain for {0}<T> {{}}
)";

constexpr std::string_view kNewtype = R"(#[repr(transparent)]
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct {0}(pub {1});
plain!({0});)";

std::string rust_scalar(TypeKind kind, uint32_t bits) {
    return format("{}{}", kind == TypeKind::Float ? 'f' : kind == TypeKind::Signed ? 'i' : 'u', bits);
}

class RustWriter {
public:
    explicit RustWriter(const Model& model) : model_(model) {}

    std::string write() {
        // An inner attribute would keep the file from being used with `include!`.
        out_.add("// {}\n\n#[allow(unused_imports)]\npub use self::generated::*;\n", kBanner);
        out_.add("#[allow(unused, nonstandard_style, missing_docs, unsafe_code, clippy::all)]\nmod generated {{");
        out_.indent();
        out_.add_text(kPrelude);
        if (!model_.half.empty()) {
            out_.add("// The bits of an f16.");
            out_.add(kNewtype, model_.half, "u16");
            out_.blank();
        }
        if (!model_.padded.empty()) out_.add(kRustPadded, model_.padded);
        if (!model_.pointer.empty()) out_.add(kRustPointer, model_.pointer);
        for (const Declaration& declaration : model_.declarations) write_declaration(declaration);
        for (const Value& constant : model_.constants) write_value(constant);
        for (const Group& group : model_.groups) {
            out_.blank();
            write_group(group);
        }
        write_padded_types();
        out_.outdent();
        out_.add("}}");
        return out_.text();
    }

private:
    /// A `bool` is four bytes in a buffer, but not in a constant.
    std::string spell(const TypeUse& type, bool is_constant = false) const {
        std::string text = !type.name.empty()                             ? root_ + type.name
                           : type.scalar == TypeKind::Bool && is_constant ? "bool"
                                                                          : rust_scalar(type.scalar, type.bits);
        for (const auto& [kind, count] : type.wrappers) {
            using enum TypeUse::Wrapper::Kind;
            text = kind == Pointer   ? format("{}{}<{}>", root_, model_.pointer, text)
                   : kind == Padding ? format("{}{}<{}, {}>", root_, model_.padded, text, count)
                                     : format("[{}; {}]", text, count);
        }
        return text;
    }

    /// `Padded` is plain only with some amounts of padding, so each use says so for itself.
    void note_padded(const TypeUse& type) {
        TypeUse inner = type;
        for (; !inner.wrappers.empty(); inner.wrappers.pop_back()) {
            if (inner.wrappers.back().kind == TypeUse::Wrapper::Kind::Padding) padded_types_.insert(spell(inner));
        }
    }

    void write_padded_types() {
        for (const Group& entry : model_.groups) {
            for (const Group& resource : entry.groups) {
                for (const Group::Alias& alias : resource.aliases) note_padded(alias.type);
            }
        }
        if (!padded_types_.empty()) out_.blank();
        for (const std::string& type : padded_types_) out_.add("plain!({});", type);
    }

    void write_declaration(const Declaration& declaration) {
        out_.add("// {}", declaration.comment);
        if (declaration.kind == Declaration::Kind::Tags) {
            out_.add(kNewtype, declaration.name, "u32");
        } else {
            write_struct(declaration);
        }
        if (!declaration.variants.empty()) {
            out_.add("impl {} {{", declaration.name);
            out_.indent();
            for (const Variant& variant : declaration.variants) write_variant(declaration, variant);
            out_.outdent();
            out_.add("}}");
        }
        for (const std::string& alias : declaration.aliases) out_.add("pub type {} = {};", alias, declaration.name);
        out_.blank();
    }

    void write_struct(const Declaration& declaration) {
        out_.add("#[repr(C{})]", declaration.packing != 0 ? format(", packed({})", declaration.packing) : "");
        out_.add("#[derive(Clone, Copy, Debug)]\npub struct {} {{", declaration.name);
        std::string offsets;
        for (const Field& field : declaration.fields) {
            out_.add("    pub {}: {},{}{}", field.name,
                     field.type ? spell(*field.type) : format("[u8; {}]", field.size),
                     field.comment.empty() ? "" : " // ", field.comment);
            offsets += format(", {} at {}", field.name, field.offset);
            if (field.type) note_padded(*field.type);
        }
        out_.add("}}\nlayout!({}, {}{});", declaration.name, declaration.size, offsets);
    }

    void write_variant(const Declaration& declaration, const Variant& variant) {
        if (declaration.kind == Declaration::Kind::Tags) {
            return out_.add("pub const {}: Self = Self({});", variant.name, variant.tag);
        }
        const std::string tag =
            format("{}::{}", spell(declaration.fields[0].type.value_or(TypeUse())), variant.tag_name);
        std::string empty = "Self { tag: " + tag;
        for (const Field& field : List<Field>(declaration.fields).subspan(1)) {
            empty += format(", {}: [0; {}]", field.name, field.size);
        }
        empty += " }";
        if (!variant.payload) return out_.add("pub const {}: Self = {};", variant.name, empty);

        const std::string payload = spell(*variant.payload);
        note_padded(*variant.payload);
        std::string parameters;
        std::string fields;
        for (const auto& [name, type, field] : variant.parameters) {
            parameters += format("{}{}: {}", parameters.empty() ? "" : ", ", name, spell(type));
            fields += field == name ? name + ", " : format("{}: {}, ", field, name);
        }
        const std::string value = variant.parameters[0].field.empty()
                                      ? variant.parameters[0].name
                                      : format("{} {{ {}..core::default::Default::default() }}", payload, fields);
        out_.add(R"(pub fn {0}({1}) -> Self {{
    let mut _result = {2};
    let _value = {3};
    _result.payload[..core::mem::size_of_val(&_value)].copy_from_slice(bytes_of(&_value));
    _result
}}
pub fn {4}(&self) -> core::option::Option<{5}> {{
    (self.tag == {6}).then(|| unsafe {{ self.payload.as_ptr().cast::<{5}>().read_unaligned() }})
}})",
                 variant.name, parameters, empty, value, variant.accessor, payload, tag);
    }

    std::string scalar_literal(const TypeUse& type, uint64_t bits) const {
        if (!type.name.empty()) return format("{}{}({})", root_, type.name, bits);
        if (type.scalar == TypeKind::Bool) return bits != 0 ? "true" : "false";
        if (type.scalar == TypeKind::Unsigned) return format("{}", bits);
        if (type.scalar == TypeKind::Signed) return format("{}", ir::sign_extend(bits, type.bits));
        const double value = ir::float_value(bits, type.bits);
        if (std::isfinite(value)) return float_digits(bits, type.bits);
        return format("f{}::{}", type.bits, std::isnan(value) ? "NAN" : value < 0 ? "NEG_INFINITY" : "INFINITY");
    }

    std::string literal(const Value& value, size_t depth, size_t& next) const {
        if (depth == 0) return scalar_literal(value.type, value.scalars[next++]);
        std::string text;
        for (uint64_t i = 0; i < value.type.wrappers[depth - 1].count; ++i) {
            text += (i == 0 ? "" : ", ") + literal(value, depth - 1, next);
        }
        return "[" + text + "]";
    }

    void write_value(const Value& value) {
        size_t next = 0;
        out_.add("pub const {}: {} = {};", value.name, spell(value.type, true),
                 literal(value, value.type.wrappers.size(), next));
    }

    void write_group(const Group& group) {
        constexpr std::string_view kUp = "super::";
        if (!group.comment.empty()) out_.add("// {}", group.comment);
        out_.add("pub mod {} {{", group.name);
        out_.indent();
        root_ += kUp;
        if (group.symbol) out_.add("pub const SYMBOL: &str = {};", as_string_literal(*group.symbol, Language::Rust));
        for (const Value& value : group.values) write_value(value);
        for (const auto& [name, type] : group.aliases) out_.add("pub type {} = {};", name, spell(type));
        for (const Group& member : group.groups) write_group(member);
        root_.resize(root_.size() - kUp.size());
        out_.outdent();
        out_.add("}}");
    }

    const Model& model_;
    Lines out_;
    std::string root_;  ///< The path from the module in hand to the declarations.
    std::set<std::string> padded_types_;
};

}  // namespace
}  // namespace host

std::string write_rust(const Program& program) {
    const host::Model model = host::make_model(program, host::Language::Rust, host::kRustReserved);
    return host::RustWriter(model).write();
}

}  // namespace umber::reflect
