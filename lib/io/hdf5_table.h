// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include "io/file.h"
#include "io/hdf5_structures.h"
#include <functional>

namespace gr::gpudsp {

/// An HDF5 file of equally long datasets that is valid between any two writes. Every
/// dataset's length stands in the first page, which one write replaces last.
class hdf5_table
{
public:
    static constexpr std::int64_t chunk_rows = 4096;

    struct column {
        std::vector<std::string> names;
        hdf5::number_type type;
    };

    /// Puts `count` values of a column, from the `first` of this call's rows on. Several
    /// threads call it at once.
    using filler = std::function<void(
        std::size_t column, std::int64_t first, std::int64_t count, char* to)>;

    hdf5_table(file& output, std::vector<column> columns);

    /// Call before append(). A later call must change no attribute's size.
    void describe(const std::vector<hdf5::attribute>& attributes);

    void append(std::int64_t rows, const filler& fill);

    std::int64_t rows() const { return d_rows; }

private:
    /// The rows of one call that fall in one slab.
    struct piece {
        hdf5::address slab;
        std::int64_t used; ///< the slab's rows before them
        std::int64_t first;
        std::int64_t count;
    };

    void write_piece(const piece& rows, const filler& fill, std::vector<char>& slab);

    /// A slab is one chunk of each column. A node here is likewise a page for each.
    void add_slab();
    void add_child(std::size_t level, hdf5::address child);
    void write_node(const hdf5::tree_node& node, hdf5::address place);
    void write_first_page(std::int64_t rows, hdf5::address tree);
    hdf5::address allocate(std::int64_t bytes);

    struct placed_node {
        hdf5::address place;
        hdf5::tree_node node;
    };

    file& d_file;
    std::vector<column> d_columns;
    std::vector<std::int64_t> d_chunk_offsets; ///< in a slab, and its size last
    std::vector<placed_node> d_spine;          ///< the last node of each level
    std::vector<placed_node> d_filled;         ///< and those yet to be written once more
    std::vector<char> d_slab_memory[4];        ///< one for each thread
    std::int64_t d_rows = 0;
    std::int64_t d_slabs = 0;
    hdf5::address d_latest_slab = hdf5::nowhere;
    hdf5::address d_tree = hdf5::nowhere; ///< as the file has it
    hdf5::address d_end;
};

} // namespace gr::gpudsp
