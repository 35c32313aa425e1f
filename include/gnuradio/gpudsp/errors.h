// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include <gnuradio/gpudsp/api.h>

#include <stdexcept>
#include <string>

namespace gr::gpudsp {

/// Base of everything this module throws. The text gives the cause and what to try.
class GPUDSP_API error : public std::runtime_error
{
public:
    using std::runtime_error::runtime_error;
};

/// A setting or an argument that cannot be used.
class GPUDSP_API parameter_error : public error
{
public:
    using error::error;
};

/// A user's kernel that does not compile.
class GPUDSP_API compile_error : public parameter_error
{
public:
    explicit compile_error(const std::string& text, int line = 0, int column = 0)
        : parameter_error(text), d_line(line), d_column(column)
    {
    }

    /// In the user's source, from 1. Both are 0 if the error has no place.
    int line() const { return d_line; }
    int column() const { return d_column; }

private:
    int d_line;
    int d_column;
};

/// A file that cannot be opened, read or written.
class GPUDSP_API file_error : public error
{
public:
    explicit file_error(const std::string& text, int code = 0) : error(text), d_code(code)
    {
    }

    /// The system's errno, or 0.
    int code() const { return d_code; }

private:
    int d_code;
};

/// A GPU that is absent, out of memory or has failed.
class GPUDSP_API device_error : public error
{
public:
    using error::error;
};

} // namespace gr::gpudsp
