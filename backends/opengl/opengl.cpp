#include "backends/opengl/opengl.h"

#include "backends/opengl/batch.h"
#include "backends/opengl/draw.h"

namespace umber::opengl {
namespace {

class Launcher : public device::Device {
public:
    explicit Launcher(Api api) : gl_(api), name_(reinterpret_cast<const char*>(gl_.GetString(GL_VERSION))) {}

    const std::string& device_name() const override { return name_; }

    void dispatch(const device::Shader& shader, std::array<uint32_t, 3> groups, device::Resources& resources) override {
        Batch batch(gl_);
        batch.use({&shader, 1}, resources);
        gl_.DispatchCompute(groups[0], groups[1], groups[2]);
        batch.finish();
    }

    Frame draw(const device::DrawJob& job, device::Resources& resources) override {
        return opengl::draw(gl_, job, resources);
    }

private:
    Context gl_;
    std::string name_;
};

}  // namespace

std::unique_ptr<device::Device> open_device(Api api) { return std::make_unique<Launcher>(api); }

}  // namespace umber::opengl
