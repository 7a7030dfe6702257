#include "tools/fuzz/differential/worker.h"

#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <csignal>
#include <cstring>
#include <optional>
#include <stdexcept>
#include <utility>

#include "backends/interpreter/codes.h"
#include "backends/opengl/opengl.h"
#include "ir/support/format.h"
#include "tools/fuzz/generator/program.h"
#include "tools/lib/runner.h"

namespace umber::fuzz {
namespace {

constexpr unsigned kSecondsPerRun = 300;

/// A request is tagged with its route, and a reply with its kind of outcome or with this.
constexpr uint32_t kNoDevice = UINT32_MAX;

struct Packet {
    uint32_t tag = 0;
    std::string text;
};

/// A failure shows at the next `receive`.
void send(int socket, const Packet& packet) {
    const uint32_t header[] = {packet.tag, static_cast<uint32_t>(packet.text.size())};
    ::send(socket, header, sizeof header, MSG_NOSIGNAL);
    ::send(socket, packet.text.data(), packet.text.size(), MSG_NOSIGNAL);
}

std::optional<Packet> receive(int socket) {
    const auto fill = [&](void* bytes, size_t size) {
        return size == 0 || ::recv(socket, bytes, size, MSG_WAITALL) == static_cast<ssize_t>(size);
    };
    uint32_t header[2] = {};
    if (!fill(header, sizeof header)) return std::nullopt;
    Packet packet{header[0], std::string(header[1], '\0')};
    if (!fill(packet.text.data(), packet.text.size())) return std::nullopt;
    return packet;
}

bool interprets_optimized_ir(Route route) { return route >= Route::CpuOptimized && route <= Route::CpuSpecialized; }
bool is_on_cpu(Route route) { return route == Route::Cpu || interprets_optimized_ir(route); }

/// With one input left to the run, loads of the others at a run-time index take the hardest way.
constexpr size_t kUnbakedInput = 3;

/// Makes the kernel's inputs push constants, and bakes them in.
void bake_inputs(Source& source, CompileOptions& options) {
    constexpr std::string_view kBefore = "id: u32, inputs: ";
    constexpr std::string_view kSlice = "&[u32]";
    source.text->replace(source.text->rfind(kBefore) + kBefore.size(), kSlice.size(),
                         format("Push<[u32; {}]>", kInputs.size()));
    for (size_t index = 0; index < kInputs.size(); ++index) {
        if (index == kUnbakedInput) continue;
        options.baked_fields.push_back({format("inputs[{}]", index), std::to_string(kInputs[index])});
    }
}

CompileResult compile(const Compiler& compiler, Route route, Source source) {
    CompileOptions options{.reflect = true, .verify = true, .validate = true};
    options.read_file = [](const std::string&) { return std::optional<std::string>(); };
    if (route == Route::CpuSafe || route == Route::VulkanSafe) options.checks = Checks::Safe;
    if (route == Route::CpuSpecialized) bake_inputs(source, options);
    if (interprets_optimized_ir(route)) {
        options.target = Target::Ir;
        CompileResult optimized = compiler.compile(source, options);
        if (!optimized.ok()) return optimized;
        source = {"optimized.uir", std::move(optimized.outputs.front().text)};
        options.checks = Checks::Off;
        options.baked_fields.clear();
    }
    options.target = is_on_cpu(route) ? Target::Interpreter : Target::Spirv;
    options.optimize = route == Route::VulkanOptimized || route == Route::VulkanSafe;
    if (route >= Route::OpenGlUnoptimized) {
        options.target = route == Route::OpenGlEs ? Target::GlslEs : Target::Glsl;
        options.optimize = route != Route::OpenGlUnoptimized;
    }
    return compiler.compile(source, options);
}

/// Optimised code may load all the payloads of an enum, and then use the one that was written.
bool is_harmless(Route route, const std::vector<Message>& faults) {
    const auto is_unwritten = [](const Message& fault) { return fault.code == codes::kFaultUninitialized.id; };
    return interprets_optimized_ir(route) && !faults.empty() && std::all_of(faults.begin(), faults.end(), is_unwritten);
}

Outcome execute(Runner& runner, Route route, const CompileResult& program) {
    if (!program.ok()) {
        std::string errors;
        for (const Message& message : program.messages) {
            if (message.is_error) errors += format("{}\n  at line {}\n", message.text, message.primary.place.line);
        }
        const bool lacks_feature = errors.starts_with("the target") && errors.find("does not have") != errors.npos;
        return {lacks_feature ? Outcome::Kind::Unsupported : Outcome::Kind::Failure, errors};
    }
    Dispatch job;
    job.arguments.buffers = {{"inputs", Bytes(sizeof kInputs)}, {"output", Bytes(sizeof kInputs * kWordsPerInput)}};
    std::array inputs = kInputs;
    for (size_t index = 0; route == Route::CpuSpecialized && index < inputs.size(); ++index) {
        if (index != kUnbakedInput) inputs[index] = ~inputs[index];
    }
    std::memcpy(job.arguments.buffers["inputs"].data(), inputs.data(), sizeof inputs);

    const RunResult result = runner.dispatch(program, job);
    if (result.status == Status::Unsupported) return {Outcome::Kind::Unsupported, result.error};
    if (!result.ok() && !is_harmless(route, result.faults)) {
        return {Outcome::Kind::Failure, format("{}\n{}", result.error, result.rendered)};
    }
    if (!result.validation_messages.empty()) return {Outcome::Kind::Failure, result.validation_messages.front()};
    const Bytes& output = result.buffers.at("output");
    return {Outcome::Kind::Result, hash_of({reinterpret_cast<const char*>(output.data()), output.size()})};
}

/// Opens each device once, under the first route that uses it.
Runner& runner_for(Route route, bool use_layers, std::map<Route, Runner>& runners) {
    if (is_on_cpu(route))
        return runners.try_emplace(Route::Cpu, RunnerOptions{.device = DeviceKind::Cpu}).first->second;
    if (route < Route::OpenGlUnoptimized) {
        return runners.try_emplace(Route::VulkanUnoptimized, RunnerOptions{.validate = use_layers}).first->second;
    }
    const bool is_es = route == Route::OpenGlEs;
    const Route first = is_es ? route : Route::OpenGlUnoptimized;
    if (!runners.contains(first)) {
        runners.try_emplace(first, opengl::open_device(is_es ? opengl::Api::OpenGlEs : opengl::Api::OpenGl));
    }
    return runners.at(first);
}

void serve(int socket, bool use_layers) {
    const Compiler compiler;
    std::map<Route, Runner> runners;
    while (std::optional<Packet> request = receive(socket)) {
        ::alarm(kSecondsPerRun);
        const auto route = static_cast<Route>(request->tag);
        Runner& runner = runner_for(route, use_layers, runners);
        if (runner.status() != Status::Success) return send(socket, {kNoDevice, runner.error()});

        Outcome outcome = execute(runner, route, compile(compiler, route, {"program.umb", std::move(request->text)}));
        ::alarm(0);
        send(socket, {static_cast<uint32_t>(outcome.kind), std::move(outcome.text)});
    }
}

}  // namespace

Outcome Worker::run(Route route, const std::string& source) {
    if (child_ == 0) start();
    send(socket_, {static_cast<uint32_t>(route), source});
    std::optional<Packet> reply = receive(socket_);
    if (!reply) {
        const int status = stop();
        if (!WIFSIGNALED(status)) return {Outcome::Kind::Failure, format("exit status {}", WEXITSTATUS(status))};
        if (WTERMSIG(status) == SIGALRM) return {Outcome::Kind::Failure, format("no end in {} s", kSecondsPerRun)};
        return {Outcome::Kind::Failure, format("a crash: {}", ::strsignal(WTERMSIG(status)))};
    }
    if (reply->tag == kNoDevice) throw std::runtime_error(reply->text);
    Outcome outcome{static_cast<Outcome::Kind>(reply->tag), std::move(reply->text)};
    // A device that was lost would fail every later program too.
    if (outcome.kind == Outcome::Kind::Failure && outcome.text.find("lost") != std::string::npos) stop();
    return outcome;
}

void Worker::start() {
    int ends[2] = {};
    if (::socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) != 0 || (child_ = ::fork()) < 0) {
        child_ = 0;
        throw std::runtime_error("cannot start a process");
    }
    const bool is_child = child_ == 0;
    ::close(ends[is_child ? 0 : 1]);
    socket_ = ends[is_child ? 1 : 0];
    if (!is_child) return;
    try {
        serve(socket_, use_layers_);
    } catch (const device::Error& error) {
        send(socket_, {kNoDevice, error.what()});
    }
    ::_exit(0);
}

int Worker::stop() {
    int status = 0;
    if (child_ == 0) return status;
    ::close(socket_);
    ::waitpid(std::exchange(child_, 0), &status, 0);
    return status;
}

}  // namespace umber::fuzz
