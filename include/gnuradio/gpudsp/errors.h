// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include <gnuradio/gpudsp/api.h>

#include <stdexcept>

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

/// A file that cannot be opened, read or written.
class GPUDSP_API file_error : public error
{
public:
    using error::error;
};

/// A GPU that is absent, out of memory or has failed.
class GPUDSP_API device_error : public error
{
public:
    using error::error;
};

} // namespace gr::gpudsp
