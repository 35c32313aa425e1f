// SPDX-License-Identifier: GPL-3.0-or-later
#include "kernel/host_compiler.h"
#include "kernel/host_faults.h"
#include "kernel/program.h"

#include <dlfcn.h>
#include <fmt/format.h>
#include <fmt/ranges.h>
#include <sys/mman.h>
#include <unistd.h>

#include <cstring>

namespace gr::gpudsp::kernels {
namespace {

/// The prelude leaves these undeclared, so the compiler's message names them.
std::string naming_what_needs_a_gpu(std::string message)
{
    // A suggestion follows the semicolon.
    const std::string_view cause =
        std::string_view(message).substr(0, message.find("; did you mean"));
    for (const char* start : { "__sync", "__shfl", "__ballot", "__any_sync", "__all_sync",
                               "__uni_sync", "__activemask", "__match_", "__reduce_",
                               "__barrier", "cooperative_groups", "cub/", "mma.h" })
        if (const std::size_t at = cause.find(start); at != std::string::npos)
            return fmt::format(
                "{} needs a GPU: the CPU runs a block's threads one by one, so it has no "
                "barriers or warp operations",
                cause.substr(at, cause.find_first_of("': ", at) - at));
    return message;
}

/// Loaded from memory, so that each has variables of its own.
class host_program final : public program
{
public:
    explicit host_program(const std::string& code)
        : d_file(memfd_create("gpudsp kernel", MFD_CLOEXEC)),
          d_path(fmt::format("/proc/self/fd/{}", d_file))
    {
        const bool written =
            write(d_file, code.data(), code.size()) == static_cast<ssize_t>(code.size());
        d_library = written ? dlopen(d_path.c_str(), RTLD_NOW) : nullptr;
        d_entry = d_library != nullptr
                      ? reinterpret_cast<entry>(dlsym(d_library, entry_name))
                      : nullptr;
        if (d_entry == nullptr) {
            const std::string cause = written ? dlerror() : std::strerror(errno);
            unload();
            throw device_error("cannot load the compiled kernel: " + cause);
        }
    }

    ~host_program() override { unload(); }

    void launch(stream& queue, const launch_shape& shape, const words& arguments) override
    {
        static_cast<host_stream&>(queue).run([call = d_entry, shape, arguments] {
            // NOLINTNEXTLINE(performance-no-int-to-ptr): the words hold pointers
            auto* const fault = reinterpret_cast<int*>(arguments[word::fault]);
            if (const int signal = run_guarded([&] { call(arguments.data(), &shape); }))
                *fault = signal;
        });
    }

private:
    using entry = void (*)(const void*, const void*);

    void unload() noexcept
    {
        if (d_library != nullptr)
            dlclose(d_library);
        // The loader knows it by its path, which a library that stays must keep to
        // itself.
        if (dlopen(d_path.c_str(), RTLD_NOW | RTLD_NOLOAD) == nullptr)
            close(d_file);
    }

    int d_file;
    std::string d_path;
    void* d_library = nullptr;
    entry d_entry = nullptr;
};

} // namespace

std::unique_ptr<program> load_host_program(const recipe& kernel)
{
    return std::make_unique<host_program>(code_of(
        kernel, fmt::format("{}", fmt::join(host_command(), " ")),
        [&](const std::string& text) { return compile_for_host(text, kernel.folder()); },
        naming_what_needs_a_gpu));
}

} // namespace gr::gpudsp::kernels
