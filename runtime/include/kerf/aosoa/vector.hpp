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

/// An element in such a memory, which the host reads or writes as a whole.
template <class T, std::size_t Lanes, class Memory> class remote_reference {
  using value_type = std::remove_const_t<T>;

public:
  explicit remote_reference(view<T, Lanes> at) : at_(at) {}
  remote_reference(const remote_reference &) = delete;

  operator value_type() const {
    uninitialized<value_type> copy;
    courier<Memory>::copy(at_, 1, as_view(__builtin_addressof(copy.value)));
    return copy.value;
  }

  const remote_reference &operator=(const value_type &value) const {
    courier<Memory>::copy(as_view(__builtin_addressof(value)), 1, at_);
    return *this;
  }

  const remote_reference &operator=(const remote_reference &other) const {
    return *this = other.operator value_type();
  }
  /// Only `auto x = v[i]` makes one that is not const, and that is no copy.
  void operator=(remote_reference &) const = delete;
  void operator=(remote_reference &&) const = delete;

  view<T, Lanes> operator&() const { return at_; }

private:
  view<T, Lanes> at_;
};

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
  template <class Element>
  using reference_to = std::conditional_t<
      Memory::host_accessible, typename view<Element, Lanes>::kerf_result,
      const detail::remote_reference<Element, Lanes, Memory>>;

public:
  using value_type = T;
  using size_type = std::size_t;
  using difference_type = std::ptrdiff_t;
  using iterator = view<T, Lanes>;
  using const_iterator = view<const T, Lanes>;
  using pointer = iterator;
  using const_pointer = const_iterator;
  using reverse_iterator = std::reverse_iterator<iterator>;
  using const_reverse_iterator = std::reverse_iterator<const_iterator>;
  using result = reference_to<T>;
  using const_result = reference_to<const T>;
  using reference = typename detail::named<result>::type;
  using const_reference = typename detail::named<const_result>::type;

  vector() = default;
  explicit vector(size_type n) { resize(n); }
  vector(size_type n, const T &value) { resize(n, value); }
  vector(std::initializer_list<T> values)
      : vector(values.begin(), values.end()) {}

  /// From a range that the host can read, or from views of any memory if this
  /// vector is on the device.
  template <class Iterator, class Category = if_iterator<Iterator>>
  vector(Iterator first, Iterator last) {
    if constexpr (!Memory::host_accessible && detail::is_view<Iterator>) {
      reserve(static_cast<size_type>(last - first));
      size_ = static_cast<size_type>(last - first);
      copy<Memory>(first, size_, begin());
    } else if constexpr (!Memory::host_accessible) {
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

  template <class OtherMemory>
  vector(const vector<T, Lanes, OtherMemory> &other) {
    copy_from(other);
  }

  /// From another layout, in this memory or another.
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

  void assign(size_type n, const T &value) { copy_from(vector(n, value)); }
  void assign(std::initializer_list<T> values) { copy_from(vector(values)); }
  template <class Iterator, class = if_iterator<Iterator>>
  void assign(Iterator first, Iterator last) {
    copy_from(vector(first, last));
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

  reverse_iterator rbegin() noexcept { return reverse_iterator(end()); }
  const_reverse_iterator rbegin() const noexcept { return crbegin(); }
  const_reverse_iterator crbegin() const noexcept {
    return const_reverse_iterator(end());
  }
  reverse_iterator rend() noexcept { return reverse_iterator(begin()); }
  const_reverse_iterator rend() const noexcept { return crend(); }
  const_reverse_iterator crend() const noexcept {
    return const_reverse_iterator(begin());
  }

  result operator[](size_type i) { return element(data() + i); }
  const_result operator[](size_type i) const { return element(data() + i); }
  result at(size_type i) { return (*this)[detail::checked_index(i, size_)]; }
  const_result at(size_type i) const {
    return (*this)[detail::checked_index(i, size_)];
  }
  result front() { return (*this)[0]; }
  const_result front() const { return (*this)[0]; }
  result back() { return (*this)[size_ - 1]; }
  const_result back() const { return (*this)[size_ - 1]; }

  void reserve(size_type n) {
    if (n > capacity_)
      reallocate(n, size_);
  }

  void shrink_to_fit() {
    if (capacity_ > size_)
      vector(*this).swap(*this);
  }

  void resize(size_type n) {
    if constexpr (Memory::host_accessible) {
      grow_to(n);
      if (n > size_)
        detail::construct_n(end(), n - size_);
      size_ = n;
    } else {
      resize(n, T());
    }
  }

  /// The value is taken as a copy, since in rows it may be one of the elements.
  void resize(size_type n, T value) {
    grow_to(n);
    if (n > size_)
      fill(end(), n - size_, value);
    size_ = n;
  }

  void push_back(const T &value) { resize(size_ + 1, value); }

  template <class... Arguments> result emplace_back(Arguments &&...arguments) {
    push_back(T(std::forward<Arguments>(arguments)...));
    return back();
  }

  template <class... Arguments>
  iterator emplace(const_iterator position, Arguments &&...arguments) {
    return insert(position, T(std::forward<Arguments>(arguments)...));
  }

  iterator insert(const_iterator position, const T &value) {
    return insert(position, 1, value);
  }

  iterator insert(const_iterator position, size_type n, T value) {
    const iterator gap = open_gap(position, n);
    fill(gap, n, value);
    return gap;
  }

  iterator insert(const_iterator position, std::initializer_list<T> values) {
    return insert(position, values.begin(), values.end());
  }

  template <class Iterator, class = if_iterator<Iterator>>
  iterator insert(const_iterator position, Iterator first, Iterator last) {
    const vector values(first, last);
    const iterator gap = open_gap(position, values.size());
    copy<Memory>(values.begin(), values.size(), gap);
    return gap;
  }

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

  friend bool operator==(const vector &a, const vector &b) {
    return std::equal(a.begin(), a.end(), b.begin(), b.end(),
                      [](const T &x, const T &y) { return x == y; });
  }
  friend bool operator!=(const vector &a, const vector &b) { return !(a == b); }

private:
  template <class View> static View on_host(View elements) {
    static_assert(Memory::host_accessible,
                  "kerf: the host cannot touch this memory; assign the vector "
                  "to a host_vector first");
    return elements;
  }

  template <class Element>
  static reference_to<Element> element(view<Element, Lanes> at) {
    if constexpr (Memory::host_accessible)
      return *at;
    else
      return reference_to<Element>(at);
  }

  void grow_to(size_type n) {
    if (n > capacity_)
      reallocate(std::max(n, std::min(2 * size_, max_size())), size_);
  }

  iterator open_gap(const_iterator position, size_type n) {
    const difference_type index = position - cbegin();
    detail::check_count(n, max_size(), "too many elements for a vector");
    grow_to(size_ + n);
    const iterator gap = on_host(data()) + index;
    std::copy_backward(gap, end(), end() + n);
    size_ += n;
    return gap;
  }

  /// Moves the first `kept` elements to a new buffer, and drops the rest.
  void reallocate(size_type n, size_type kept) {
    detail::check_count(n, max_size(), "too many elements for a vector");
    vector larger;
    larger.buffer_.reset(Memory::allocate(iterator::bytes_for(n)));
    larger.capacity_ = n;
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
  /// Without the padding of the last block, so that it grows as std::vector's.
  size_type capacity_ = 0;
};

template <class T, std::size_t Lanes = cpu_lanes<T>>
using host_vector = vector<T, Lanes, host_memory>;

} // namespace kerf
