// SPDX-License-Identifier: GPL-3.0-or-later
#include "io/hdf5_table.h"
#include "io/parallel.h"
#include <algorithm>
#include <stdexcept>
#include <utility>

namespace gr::gpudsp {
namespace {

using namespace hdf5;

constexpr std::int64_t cached_rows = 128; // each column passes over them in turn
constexpr address group_place = page_bytes;

address header_of(std::size_t column)
{
    return superblock_bytes + static_cast<address>(column) * dataset_header_bytes;
}

address for_column(address pages, std::size_t column)
{
    return pages == nowhere ? nowhere : pages + static_cast<address>(column) * page_bytes;
}

} // namespace

hdf5_table::hdf5_table(file& output, std::vector<column> columns)
    : d_file(output),
      d_columns(std::move(columns)),
      d_chunk_offsets{ 0 },
      d_end(for_column(group_place, 2))
{
    if (header_of(d_columns.size()) > page_bytes)
        throw std::length_error("an HDF5 table's columns have outgrown its first page");
    for (const column& own : d_columns)
        d_chunk_offsets.push_back(d_chunk_offsets.back() + chunk_rows * own.type.bytes);
}

void hdf5_table::describe(const std::vector<attribute>& attributes)
{
    std::vector<hdf5::link> links;
    for (std::size_t index = 0; index < d_columns.size(); ++index)
        for (const std::string& name : d_columns[index].names)
            links.push_back({ name, header_of(index) });
    d_file.write_at(group_place, group_pages(group_place, links, attributes));
    write_first_page(d_rows, d_tree);
}

address hdf5_table::allocate(std::int64_t bytes)
{
    return std::exchange(d_end, d_end + bytes);
}

void hdf5_table::add_slab()
{
    d_latest_slab = allocate(d_chunk_offsets.back());
    add_child(0, d_latest_slab);
    ++d_slabs;
    for (placed_node& last : d_spine)
        last.node.end_row = d_slabs * chunk_rows;
}

void hdf5_table::add_child(std::size_t level, address child)
{
    const std::int64_t node_bytes = for_column(0, d_columns.size());
    for (;; ++level) {
        if (level == d_spine.size()) {
            tree_node root{
                static_cast<int>(level), nowhere, nowhere, 0, chunk_rows, 0, 0, {}
            };
            if (level > 0) {
                root.child_rows = d_slabs * chunk_rows;
                root.children = { d_spine.back().node.left };
            }
            d_spine.push_back({ allocate(node_bytes), root });
        }
        placed_node& last = d_spine[level];
        if (last.node.children.size() < most_children)
            return last.node.children.push_back(child);
        last.node.right = allocate(node_bytes);
        d_filled.push_back(last);
        last.node.left =
            std::exchange(last.place, std::exchange(last.node.right, nowhere));
        last.node.first_row = d_slabs * chunk_rows;
        last.node.children = { std::exchange(child, last.place) };
    }
}

void hdf5_table::write_node(const tree_node& node, address place)
{
    for (std::size_t index = 0; index < d_columns.size(); ++index) {
        tree_node own = node;
        own.left = for_column(node.left, index);
        own.right = for_column(node.right, index);
        own.chunk_bytes = chunk_rows * d_columns[index].type.bytes;
        for (address& child : own.children)
            child = node.level == 0 ? child + d_chunk_offsets[index]
                                    : for_column(child, index);
        d_file.write_at(for_column(place, index), encoded(own));
    }
}

void hdf5_table::write_first_page(std::int64_t rows, address tree)
{
    std::string page = superblock(group_place, d_end);
    for (std::size_t index = 0; index < d_columns.size(); ++index)
        page += dataset_header({ d_columns[index].type,
                                 static_cast<int>(d_columns[index].names.size()), rows,
                                 chunk_rows, for_column(tree, index) });
    d_file.write_at(0, page);
}

void hdf5_table::write_piece(const piece& rows,
                             const filler& fill,
                             std::vector<char>& slab)
{
    slab.resize(d_chunk_offsets.back());
    const auto offset_of = [&](std::size_t column, std::int64_t row) {
        return d_chunk_offsets[column] + (rows.used + row) * d_columns[column].type.bytes;
    };
    for (std::int64_t row = 0; row < rows.count; row += cached_rows)
        for (std::size_t index = 0; index < d_columns.size(); ++index)
            fill(index, rows.first + row, std::min(cached_rows, rows.count - row),
                 &slab[offset_of(index, row)]);
    if (rows.count == chunk_rows)
        return d_file.write_at(rows.slab, { slab.data(), slab.size() });
    for (std::size_t index = 0; index < d_columns.size(); ++index) {
        const std::int64_t offset = offset_of(index, 0);
        const auto bytes =
            static_cast<std::size_t>(offset_of(index, rows.count) - offset);
        d_file.write_at(rows.slab + offset, { &slab[offset], bytes });
    }
}

void hdf5_table::append(std::int64_t rows, const filler& fill)
{
    const std::int64_t slabs_before = d_slabs;
    std::vector<piece> pieces;
    for (std::int64_t first = 0; first < rows; first += pieces.back().count) {
        const std::int64_t used = (d_rows + first) % chunk_rows;
        if (used == 0)
            add_slab();
        pieces.push_back(
            { d_latest_slab, used, first, std::min(rows - first, chunk_rows - used) });
    }
    const std::size_t shares =
        std::clamp<std::size_t>(rows / chunk_rows, 1, std::size(d_slab_memory));
    in_parallel(shares, [&](std::size_t share) {
        for (std::size_t index = share; index < pieces.size(); index += shares)
            write_piece(pieces[index], fill, d_slab_memory[share]);
    });
    if (d_slabs > slabs_before) {
        // The file's end moves first, and each level is written before the one above.
        d_file.truncate(d_end);
        write_first_page(d_rows, d_tree);
        for (const placed_node& last : d_spine) {
            write_node(last.node, last.place);
            for (auto full = d_filled.rbegin(); full != d_filled.rend(); ++full)
                if (full->node.level == last.node.level)
                    write_node(full->node, full->place);
        }
        d_filled.clear();
        d_tree = d_spine.back().place;
    }
    write_first_page(d_rows += rows, d_tree);
}

} // namespace gr::gpudsp
