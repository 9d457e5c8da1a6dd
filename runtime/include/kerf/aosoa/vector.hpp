// The owning container.
#pragma once

#include "../detail/memory.hpp"
#include "copy.hpp"

#include <algorithm>
#include <initializer_list>
#include <iterator>
#include <utility>

namespace kerf {
namespace detail {

/// Copies elements to, from or within a memory that the host cannot touch, and
/// waits. Each such memory specialises it.
template <class Memory> struct courier;

} // namespace detail

/// A std::vector in this layout and memory. Its iterators are views. Whatever
/// throws leaves it as it was.
template <class T, std::size_t Lanes, class Memory = host_memory> class vector {
  static_assert(alignof(T) <= 256,
                "kerf: allocations are aligned to 256 bytes");

  template <class Iterator>
  using if_iterator =
      typename std::iterator_traits<Iterator>::iterator_category;
  using staging = vector<T, Lanes, host_memory>;

public:
  using value_type = T;
  using size_type = std::size_t;
  using difference_type = std::ptrdiff_t;
  using iterator = view<T, Lanes>;
  using const_iterator = view<const T, Lanes>;
  using pointer = iterator;
  using const_pointer = const_iterator;
  using reference = typename iterator::reference;
  using const_reference = typename const_iterator::reference;

  vector() = default;
  explicit vector(size_type n) { resize(n); }
  vector(size_type n, const T &value) { resize(n, value); }
  vector(std::initializer_list<T> values)
      : vector(values.begin(), values.end()) {}

  /// From a range that the host can read.
  template <class Iterator, class Category = if_iterator<Iterator>>
  vector(Iterator first, Iterator last) {
    if constexpr (!Memory::host_accessible) {
      copy_from(staging(first, last));
    } else {
      if constexpr (std::is_base_of_v<std::forward_iterator_tag, Category>)
        reserve(static_cast<size_type>(std::distance(first, last)));
      for (; first != last; ++first)
        push_back(*first);
    }
  }

  vector(const vector &other) { copy_from(other); }
  vector(vector &&other) noexcept { swap(other); }

  /// From another layout, another memory, or both.
  template <std::size_t OtherLanes, class OtherMemory>
  explicit vector(const vector<T, OtherLanes, OtherMemory> &other) {
    copy_from(other);
  }

  vector &operator=(const vector &other) {
    if (this != &other)
      copy_from(other);
    return *this;
  }

  vector &operator=(vector &&other) noexcept {
    vector(std::move(other)).swap(*this);
    return *this;
  }

  template <std::size_t OtherLanes, class OtherMemory>
  vector &operator=(const vector<T, OtherLanes, OtherMemory> &other) {
    copy_from(other);
    return *this;
  }

  bool empty() const noexcept { return size_ == 0; }
  size_type size() const noexcept { return size_; }
  size_type capacity() const noexcept { return capacity_; }
  static constexpr size_type max_size() noexcept {
    return iterator::max_size();
  }

  iterator data() noexcept { return {buffer_.get(), capacity_}; }
  const_iterator data() const noexcept { return {buffer_.get(), capacity_}; }
  iterator begin() noexcept { return data(); }
  const_iterator begin() const noexcept { return data(); }
  const_iterator cbegin() const noexcept { return data(); }
  iterator end() noexcept { return data() + size_; }
  const_iterator end() const noexcept { return data() + size_; }
  const_iterator cend() const noexcept { return end(); }

  reference operator[](size_type i) { return on_host(data())[i]; }
  const_reference operator[](size_type i) const { return on_host(data())[i]; }
  reference front() { return (*this)[0]; }
  const_reference front() const { return (*this)[0]; }
  reference back() { return (*this)[size_ - 1]; }
  const_reference back() const { return (*this)[size_ - 1]; }

  void reserve(size_type n) {
    if (n > capacity_)
      reallocate(n, size_);
  }

  void resize(size_type n) { resize(n, T()); }

  void resize(size_type n, const T &value) {
    if (n > capacity_)
      reallocate(std::max(n, std::min(2 * size_, max_size())), size_);
    if (n > size_)
      fill(end(), n - size_, value);
    size_ = n;
  }

  void push_back(const T &value) { resize(size_ + 1, value); }
  void pop_back() noexcept { --size_; }
  void clear() noexcept { size_ = 0; }

  iterator erase(const_iterator position) {
    return erase(position, position + 1);
  }

  iterator erase(const_iterator first, const_iterator last) {
    const iterator gap = on_host(data()) + (first - cbegin());
    if (first != last)
      size_ = static_cast<size_type>(std::copy(last, cend(), gap) - begin());
    return gap;
  }

  void swap(vector &other) noexcept {
    buffer_.swap(other.buffer_);
    std::swap(size_, other.size_);
    std::swap(capacity_, other.capacity_);
  }

  friend void swap(vector &a, vector &b) noexcept { a.swap(b); }

private:
  template <class View> static View on_host(View elements) {
    static_assert(Memory::host_accessible,
                  "kerf: the host cannot touch this memory; assign the vector "
                  "to a host_vector first");
    return elements;
  }

  /// Moves the first `kept` elements to a new buffer, and drops the rest.
  void reallocate(size_type n, size_type kept) {
    detail::check_count(n, max_size(), "too many elements for a vector");
    vector larger;
    larger.buffer_.reset(Memory::allocate(iterator::bytes_for(n)));
    larger.capacity_ = detail::padded_count<Lanes>(n);
    larger.size_ = kept;
    copy<Memory>(cbegin(), kept, larger.begin());
    swap(larger);
  }

  template <std::size_t OtherLanes, class OtherMemory>
  void copy_from(const vector<T, OtherLanes, OtherMemory> &other) {
    constexpr bool direct =
        OtherLanes == Lanes ||
        (Memory::host_accessible && OtherMemory::host_accessible);
    if constexpr (direct) {
      if (other.size() > capacity_)
        reallocate(other.size(), 0);
      copy<OtherMemory>(other.begin(), other.size(), begin());
      size_ = other.size();
    } else if constexpr (OtherMemory::host_accessible) {
      copy_from(staging(other));
    } else {
      static_assert(Memory::host_accessible,
                    "kerf: to convert on the device, call kerf::copy_n");
      copy_from(vector<T, OtherLanes, host_memory>(other));
    }
  }

  template <class FromMemory, class From>
  static void copy(From in, size_type n, iterator out) {
    if constexpr (!Memory::host_accessible)
      detail::courier<Memory>::copy(in, n, out);
    else if constexpr (!FromMemory::host_accessible)
      detail::courier<FromMemory>::copy(in, n, out);
    else
      kerf::copy_n(seq, in, n, out);
  }

  static void fill(iterator out, size_type n, const T &value) {
    if constexpr (Memory::host_accessible) {
      for (size_type i = 0; i < n; ++i)
        out[i] = value;
    } else {
      // Sends a sample and doubles it. That needs no kernel, and so no nvcc.
      const staging sample(std::min(n, detail::max_lanes), value);
      copy<host_memory>(sample.begin(), sample.size(), out);
      for (size_type done = sample.size(); done < n; done *= 2)
        copy<Memory>(const_iterator(out), std::min(done, n - done), out + done);
    }
  }

  detail::buffer<Memory> buffer_;
  size_type size_ = 0;
  size_type capacity_ = 0;
};

template <class T, std::size_t Lanes = cpu_lanes<T>>
using host_vector = vector<T, Lanes, host_memory>;

} // namespace kerf
