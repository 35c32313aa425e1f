// SPDX-License-Identifier: GPL-3.0-or-later
// Finds the machine's devices, and turns a user's name for one into the device.

#include "compute/cuda_device.h"
#include "compute/device.h"

#include <gnuradio/gpudsp/errors.h>

#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>
#include <charconv>
#include <filesystem>
#include <fstream>
#include <thread>

namespace gr::gpudsp {
namespace {

std::string first_word(const std::filesystem::path& file)
{
    std::string word;
    std::ifstream(file) >> word;
    return word;
}

/// Asks the kernel, so it works without a driver.
bool has_nvidia_hardware()
{
    std::error_code no_bus;
    for (const auto& card :
         std::filesystem::directory_iterator("/sys/bus/pci/devices", no_bus)) {
        const bool nvidia = first_word(card.path() / "vendor") == "0x10de";
        if (nvidia && first_word(card.path() / "class").rfind("0x03", 0) == 0)
            return true;
    }
    return std::filesystem::exists("/dev/nvidiactl", no_bus);
}

/// The GPUs by number, or one entry that says why none of those present can be reached.
const std::vector<device_info>& gpus()
{
    static const auto found = []() -> std::vector<device_info> {
        try {
            return survey_cuda_devices();
        } catch (const device_error& cause) {
            if (!has_nvidia_hardware())
                return {};
            return { { "cuda", "an NVIDIA GPU", cause.what(), 0, "" } };
        }
    }();
    return found;
}

device& gpu_numbered(std::size_t index)
{
    const auto& found = gpus();
    if (found.empty())
        throw device_error("CUDA was asked for, but this machine has no NVIDIA GPU; "
                           "use the device cpu or auto");
    if (index >= found.size() && found.front().problem.empty())
        throw device_error(fmt::format("there is no device cuda:{}; the last is {}",
                                       index, found.back().name));
    const auto& gpu = found[std::min(index, found.size() - 1)];
    if (!gpu.problem.empty())
        throw device_error(
            fmt::format("cannot use {}: {}", gpu.description, gpu.problem));
    return cuda_device(static_cast<int>(index));
}

std::size_t first_usable_gpu()
{
    const auto& found = gpus();
    const auto usable = [](const device_info& gpu) { return gpu.problem.empty(); };
    return std::find_if(found.begin(), found.end(), usable) - found.begin();
}

/// Speaks on standard error, since GNU Radio's log shares standard output with the PDWs.
device& choose_and_announce()
{
    const auto& found = gpus();
    if (const auto index = first_usable_gpu(); index < found.size()) {
        fmt::print(stderr, "gpudsp: using {} ({})\n", found[index].name,
                   found[index].description);
        return gpu_numbered(index);
    }
    if (found.empty())
        fmt::print(stderr, "gpudsp: using cpu (no NVIDIA GPU found)\n");
    else
        fmt::print(stderr, "gpudsp: using cpu; found {} but cannot use it: {}\n",
                   found.front().description, found.front().problem);
    return cpu_device();
}

} // namespace

std::vector<device_info> list_devices()
{
    const std::uint64_t memory = sysconf(_SC_PHYS_PAGES) * sysconf(_SC_PAGESIZE);
    std::vector<device_info> all{
        { "cpu", fmt::format("{} threads", std::thread::hardware_concurrency()), "",
          memory, "" }
    };
    all.insert(all.end(), gpus().begin(), gpus().end());
    return all;
}

std::string device_name(const std::string& device)
{
    return choose_device(device).name();
}

device& choose_device(const std::string& name)
{
    if (name == "cpu")
        return cpu_device();
    if (name == "emulated" || name == "emulated:1")
        return emulated_device(name != "emulated");
    if (name == "auto") {
        static device& chosen = choose_and_announce();
        return chosen;
    }
    if (name == "cuda")
        return gpu_numbered(first_usable_gpu() < gpus().size() ? first_usable_gpu() : 0);

    constexpr std::string_view prefix = "cuda:";
    if (name.rfind(prefix, 0) == 0) {
        std::size_t index = 0;
        const char* end = name.data() + name.size();
        const auto [rest, status] = std::from_chars(&name[prefix.size()], end, index);
        if (status == std::errc() && rest == end)
            return gpu_numbered(index);
    }
    throw parameter_error(
        fmt::format("device: cannot read '{}'; give auto, cpu, cuda or cuda:N", name));
}

} // namespace gr::gpudsp
