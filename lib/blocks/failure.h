// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include <gnuradio/logger.h>

#include <exception>
#include <memory>
#include <string>

namespace gr::gpudsp {

/// The first error of a block's run. It outlives the block until someone collects it.
class failure
{
public:
    explicit failure(gr::logger_ptr log) : d_log(std::move(log)) {}

    /// Logs and keeps `cause`, unless an earlier one is kept.
    void keep(const std::exception_ptr& cause);

    bool happened() const;
    std::exception_ptr collect();

    /// For a new run of the block so named. An uncollected error stays on the list.
    void reset(const std::string& block);

private:
    std::string d_block;
    gr::logger_ptr d_log;
    std::exception_ptr d_cause;
};

} // namespace gr::gpudsp
