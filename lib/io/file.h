// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include <cstdint>
#include <string>

namespace gr::gpudsp {

/// Throws the file_error for an errno.
[[noreturn]] void fail_on_file(const char* doing, const std::string& path, int code);

/// An open file whose every failure is a file_error that names it.
class file
{
public:
    enum class mode { read, write, create };

    /// A file opened for writing is created but not emptied. There, "-" is standard
    /// output. One to create must be new. Messages call the file `name`, if that is
    /// given.
    file(const std::string& path, mode how, const std::string& name = {});
    ~file();
    file(const file&) = delete;
    file& operator=(const file&) = delete;

    const std::string& path() const { return d_path; }
    void require_regular() const;
    bool is_terminal() const;
    std::int64_t size() const;

    /// Whether this process has the same file open for reading alone, under any name.
    bool is_being_read() const;

    /// Exactly `bytes`. Safe from several threads at once.
    void read_at(std::int64_t position, char* to, std::int64_t bytes) const;

    void append(std::string_view text);

    /// Only for a file that was created.
    void write_at(std::int64_t position, std::string_view text);

    /// Cuts the file to `bytes`, unless it is a pipe, a device or standard output.
    void truncate(std::int64_t bytes);

private:
    [[noreturn]] void fail(const char* doing) const;

    std::string d_path;
    int d_descriptor;
    bool d_regular = false;
};

} // namespace gr::gpudsp
