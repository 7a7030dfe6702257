#include "tools/lsp/channel.h"

#include <poll.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cctype>
#include <cerrno>
#include <charconv>
#include <optional>

#include "ir/support/format.h"

namespace umber::lsp {
namespace {

constexpr size_t kMaxBodyBytes = size_t{256} << 20;
constexpr size_t kMaxHeaderBytes = 4096;

/// The position after the first blank line. Bare line feeds pass too.
std::optional<size_t> end_of_header(std::string_view text) {
    for (size_t at = text.find('\n'); at != std::string_view::npos; at = text.find('\n', at + 1)) {
        if (text.substr(at + 1).starts_with("\r\n")) return at + 3;
        if (text.substr(at + 1).starts_with('\n')) return at + 2;
    }
    return std::nullopt;
}

/// What comes before the field may be left over from a body.
std::optional<size_t> content_length(std::string header) {
    constexpr std::string_view kField = "content-length:";
    for (char& letter : header) letter = static_cast<char>(std::tolower(static_cast<unsigned char>(letter)));
    const size_t field = header.rfind(kField);
    if (field == std::string::npos) return std::nullopt;
    size_t length = 0;
    const char* digits = header.data() + header.find_first_not_of(" \t", field + kField.size());
    const auto [end, error] = std::from_chars(digits, header.data() + header.size(), length);
    const bool is_number = error == std::errc() && std::isspace(static_cast<unsigned char>(*end)) != 0;
    return is_number && length <= kMaxBodyBytes ? std::optional(length) : std::nullopt;
}

bool is_ready(int descriptor, short event, int milliseconds) {
    pollfd wanted{.fd = descriptor, .events = event};
    return ::poll(&wanted, 1, milliseconds) > 0;
}

/// Whether a call that has failed should be made again. A client may hand over a pipe that does not block.
bool should_retry(int descriptor, short event) {
    if (errno != EAGAIN) return errno == EINTR;
    is_ready(descriptor, event, -1);
    return true;
}

}  // namespace

Channel::Frame Channel::receive() {
    if (is_broken_) return {};
    std::optional<size_t> start;
    while (!(start = end_of_header(buffer_))) {
        if (buffer_.size() > kMaxHeaderBytes) buffer_.erase(0, buffer_.size() - kMaxHeaderBytes);
        if (!read_more()) return {};
    }
    const std::optional<size_t> length = content_length(buffer_.substr(0, *start));
    buffer_.erase(0, *start);
    if (!length) return {Frame::Kind::BadHeader};
    while (buffer_.size() < *length) {
        if (!read_more()) return {};
    }
    Frame frame{Frame::Kind::Body, buffer_.substr(0, *length)};
    buffer_.erase(0, *length);
    return frame;
}

bool Channel::has_input() const { return end_of_header(buffer_) || is_ready(input_, POLLIN, 0); }

void Channel::send(std::string_view body) {
    const std::string message = format("Content-Length: {}\r\n\r\n{}", body.size(), body);
    for (size_t sent = 0; sent < message.size() && !is_broken_;) {
        const ssize_t count = ::write(output_, message.data() + sent, message.size() - sent);
        is_broken_ = count < 0 && !should_retry(output_, POLLOUT);
        sent += static_cast<size_t>(std::max<ssize_t>(count, 0));
    }
}

bool Channel::read_more() {
    std::array<char, 64 << 10> bytes;
    for (;;) {
        const ssize_t count = ::read(input_, bytes.data(), bytes.size());
        if (count > 0) buffer_.append(bytes.data(), static_cast<size_t>(count));
        if (count >= 0 || !should_retry(input_, POLLIN)) return count > 0;
    }
}

}  // namespace umber::lsp
