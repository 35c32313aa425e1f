// SPDX-License-Identifier: GPL-3.0-or-later
#include "kernel/cache.h"

#include <boost/crc.hpp>
#include <fmt/format.h>
#include <sys/stat.h>
#include <unistd.h>

#include <filesystem>
#include <fstream>
#include <map>
#include <optional>
#include <sstream>

namespace gr::gpudsp::kernels {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t most_entries = 1000;
constexpr auto entry_extension = ".gpudsp-kernel";

/// Empty if the user has no home.
fs::path cache_folder()
{
    for (const auto& [variable, below] :
         { std::pair("GPUDSP_CACHE", ""), std::pair("XDG_CACHE_HOME", "gpudsp"),
           std::pair("HOME", ".cache/gpudsp") })
        if (const char* base = std::getenv(variable); base != nullptr && *base != 0)
            return fs::path(base) / below;
    return {};
}

std::string checksum_of(std::string_view bytes)
{
    boost::crc_32_type sum;
    sum.process_bytes(bytes.data(), bytes.size());
    return fmt::format("{:08x}", sum.checksum());
}

// An entry is its whole key, the code's checksum and the code.
std::optional<std::string> read_entry(const fs::path& path, const std::string& key)
{
    // The code will run, so another user's is not taken.
    struct stat status {
    };
    if (stat(path.c_str(), &status) != 0 || status.st_uid != geteuid() ||
        !S_ISREG(status.st_mode))
        return std::nullopt;
    std::ostringstream bytes;
    bytes << std::ifstream(path, std::ios::binary).rdbuf();
    const std::string entry = bytes.str();
    const std::size_t code = key.size() + checksum_of("").size();
    if (entry.size() < code ||
        entry.compare(0, code, key + checksum_of(std::string_view(entry).substr(code))) !=
            0)
        return std::nullopt;
    std::error_code read_only;
    fs::last_write_time(path, fs::file_time_type::clock::now(), read_only);
    return entry.substr(code);
}

void forget_least_used(const fs::path& folder)
{
    std::error_code gone; // another process may be doing the same
    std::multimap<fs::file_time_type, fs::path> entries;
    for (fs::directory_iterator entry(folder, gone), end; entry != end;
         entry.increment(gone))
        if (entry->path().extension() == entry_extension)
            entries.emplace(entry->last_write_time(gone), entry->path());
    for (; entries.size() > most_entries; entries.erase(entries.begin()))
        fs::remove(entries.begin()->second, gone);
}

void write_entry(const fs::path& path, const std::string& entry)
{
    std::error_code unwritable;
    fs::create_directories(path.parent_path(), unwritable);
    std::string draft = path.parent_path() / "draft-XXXXXX";
    const int file = mkstemp(draft.data());
    if (file < 0)
        return;
    const bool whole =
        write(file, entry.data(), entry.size()) == static_cast<ssize_t>(entry.size());
    if (close(file) != 0 || !whole || rename(draft.c_str(), path.c_str()) != 0)
        unlink(draft.c_str());
    forget_least_used(path.parent_path());
}

} // namespace

std::string cached(const std::string& key, const std::function<std::string()>& make)
{
    const fs::path folder = cache_folder();
    if (folder.empty())
        return make();
    const fs::path path =
        folder / fmt::format("{:016x}{}", std::hash<std::string>()(key), entry_extension);
    if (auto code = read_entry(path, key))
        return std::move(*code);
    std::string code = make();
    write_entry(path, key + checksum_of(code) + code);
    return code;
}

} // namespace gr::gpudsp::kernels
