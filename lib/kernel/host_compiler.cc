// SPDX-License-Identifier: GPL-3.0-or-later
#include "kernel/host_compiler.h"

#include <gnuradio/gpudsp/errors.h>

#include <fcntl.h>
#include <fmt/format.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <filesystem>
#include <fstream>
#include <iterator>
#include <sstream>

namespace gr::gpudsp::kernels {
namespace {

class scratch_folder
{
public:
    scratch_folder()
    {
        std::error_code absent;
        const std::filesystem::path base = std::filesystem::temp_directory_path(absent);
        std::string name = base / "gpudsp-XXXXXX";
        if (absent || mkdtemp(name.data()) == nullptr)
            throw file_error(
                "cannot make a temporary folder to compile the kernel in; check TMPDIR",
                absent ? absent.value() : errno);
        d_path = name;
    }
    scratch_folder(const scratch_folder&) = delete;
    scratch_folder& operator=(const scratch_folder&) = delete;

    ~scratch_folder()
    {
        std::error_code ignored;
        std::filesystem::remove_all(d_path, ignored);
    }

    std::string operator/(std::string_view name) const { return d_path / name; }

private:
    std::filesystem::path d_path;
};

std::string contents_of(const std::string& path)
{
    std::ostringstream bytes;
    bytes << std::ifstream(path, std::ios::binary).rdbuf();
    return bytes.str();
}

/// Returns whether it succeeded.
bool run_logged(std::vector<std::string> command, const std::string& log)
{
    std::vector<char*> arguments;
    arguments.reserve(command.size() + 1);
    for (std::string& word : command)
        arguments.push_back(word.data());
    arguments.push_back(nullptr);
    // Its messages are read, so they must be in English.
    std::string plain_locale = "LC_ALL=C";
    std::vector<char*> environment{ plain_locale.data() };
    for (char** variable = environ; *variable != nullptr; ++variable)
        if (std::string_view(*variable).substr(0, 7) != "LC_ALL=")
            environment.push_back(*variable);
    environment.push_back(nullptr);

    posix_spawn_file_actions_t files;
    posix_spawn_file_actions_init(&files);
    posix_spawn_file_actions_addopen(&files, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
    posix_spawn_file_actions_addopen(&files, STDOUT_FILENO, log.c_str(),
                                     O_WRONLY | O_CREAT, 0600);
    posix_spawn_file_actions_adddup2(&files, STDOUT_FILENO, STDERR_FILENO);
    pid_t child = 0;
    const int failure = posix_spawnp(&child, arguments[0], &files, nullptr,
                                     arguments.data(), environment.data());
    posix_spawn_file_actions_destroy(&files);
    if (failure != 0)
        throw device_error(
            fmt::format("a kernel for the CPU needs a C++ compiler, and '{}' cannot be "
                        "run: {}; install g++, or name one in CXX",
                        command[0], std::generic_category().message(failure)));
    int status = 0;
    while (waitpid(child, &status, 0) < 0 && errno == EINTR) {
    }
    return status == 0;
}

} // namespace

std::vector<std::string> host_command()
{
    const char* named = std::getenv("CXX");
    std::istringstream words(named != nullptr ? named : "");
    std::vector<std::string> command{ std::istream_iterator<std::string>(words), {} };
    if (command.empty())
        command.emplace_back("c++");
    // Kernels reinterpret their pointers freely.
    command.insert(command.end(), { "-std=c++17", "-O3", "-fno-math-errno",
                                    "-fno-trapping-math", "-fno-strict-aliasing",
                                    "-fstack-clash-protection", "-fvisibility=hidden",
                                    "-fPIC", "-shared", "-Wl,--no-undefined", "-w" });
#ifdef __x86_64__
    // Not "native", since several machines may share a home folder and its cache.
    if (__builtin_cpu_supports("avx512vl") && __builtin_cpu_supports("avx512dq"))
        command.emplace_back("-march=x86-64-v4");
    else if (__builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma") &&
             __builtin_cpu_supports("bmi2"))
        command.emplace_back("-march=x86-64-v3");
#endif
    return command;
}

compiled compile_for_host(const std::string& text, const std::string& folder)
{
    const scratch_folder scratch;
    std::ofstream unit(scratch / unit_name, std::ios::binary);
    if (!(unit << text).flush())
        throw file_error(fmt::format("cannot write '{}'; free some space, or set TMPDIR",
                                     scratch / unit_name),
                         errno);
    auto command = host_command();
    command.insert(command.end(), { "-idirafter", folder, "-o", scratch / "code", "-x",
                                    "c++", scratch / unit_name });
    if (run_logged(command, scratch / "log") && std::filesystem::exists(scratch / "code"))
        return { contents_of(scratch / "code"), {} };
    const std::string log = contents_of(scratch / "log");
    return { std::nullopt,
             log.empty()
                 ? fmt::format("'{}' made nothing, and gave no reason", command[0])
                 : log };
}

} // namespace gr::gpudsp::kernels
