// Graphs as wholes, and the edges between their nodes.
#include <algorithm>

#include "common/simulator/runtime/runtime.hpp"

namespace histeq::simulator {
namespace {

// With no array, it gives the count. Entries that are left over become null.
void list_nodes(const std::vector<NodeNumber>& numbers, cudaGraphNode_t* array,
                std::size_t* count) {
  const std::size_t room = result_at(count);
  for (std::size_t i = 0; array != nullptr && i < room; ++i)
    array[i] = i < numbers.size() ? handle_of(numbers[i]) : nullptr;
  *count = array != nullptr ? std::min(room, numbers.size()) : numbers.size();
}

template <class Test>
std::vector<NodeNumber> nodes_where(const CUgraph_st& graph, Test test) {
  std::vector<NodeNumber> numbers;
  for (const auto& [number, node] : graph.nodes) {
    if (test(node)) numbers.push_back(number);
  }
  return numbers;
}

cudaError_t get_edges(cudaGraph_t graph, cudaGraphNode_t* from, cudaGraphNode_t* to,
                      std::size_t* count) {
  return guarded([&](Runtime&) {
    require((from == nullptr) == (to == nullptr), "Give both arrays, or neither.");
    std::vector<NodeNumber> sources;
    std::vector<NodeNumber> targets;
    for (const auto& [number, node] : graph_of(graph).nodes) {
      sources.insert(sources.end(), node.after.begin(), node.after.end());
      targets.resize(sources.size(), number);
    }
    std::size_t room = result_at(count);
    list_nodes(sources, from, &room);
    list_nodes(targets, to, count);
  });
}

cudaError_t get_dependencies(cudaGraphNode_t node, cudaGraphNode_t* array, std::size_t* count) {
  return guarded([&](Runtime&) {
    const Tickets& after = node_of(node).after;
    list_nodes({after.begin(), after.end()}, array, count);
  });
}

cudaError_t get_dependents(cudaGraphNode_t node, cudaGraphNode_t* array, std::size_t* count) {
  return guarded([&](Runtime&) {
    const auto waits = [&](const Node& other) { return other.after.contains(number_of(node)); };
    list_nodes(nodes_where(owner_of(node), waits), array, count);
  });
}

cudaError_t change_edges(cudaGraph_t handle, const cudaGraphNode_t* from, const cudaGraphNode_t* to,
                         std::size_t count, bool adds) {
  return guarded([&](Runtime&) {
    CUgraph_st& graph = graph_of(handle);
    require(count == 0 || (from != nullptr && to != nullptr), "One of the two lists is null.");
    for (std::size_t i = 0; i < count; ++i) {
      const std::array ends{from[i], to[i]};
      numbers_in(graph, ends.data(), ends.size());
      Tickets& after = graph.nodes.at(number_of(to[i])).after;
      if (adds) {
        require(after.insert(number_of(from[i])).second, "That dependency is there already.");
      } else {
        require(after.erase(number_of(from[i])) != 0, "That dependency is not in the graph.");
      }
    }
  });
}

#if CUDART_VERSION >= 13000
// All edges here are of the ordinary kind, whose data is zero.
cudaError_t with_plain_edges(cudaError_t error, cudaGraphEdgeData* data, const std::size_t* count) {
  if (error == cudaSuccess && data != nullptr) std::fill_n(data, *count, cudaGraphEdgeData{});
  return error;
}
#endif

}  // namespace

#if CUDART_VERSION >= 13000
cudaError_t accept_edges(const cudaGraphEdgeData* data, std::size_t count) {
  return guarded([&](Runtime&) {
    for (const cudaGraphEdgeData& edge : std::span(data, data != nullptr ? count : 0)) {
      if (edge.from_port != 0 || edge.to_port != 0 || edge.type != 0)
        throw Unsupported("programmatic dependencies in graphs");
    }
  });
}
#endif

}  // namespace histeq::simulator

using namespace histeq::simulator;
using std::size_t;

cudaError_t cudaGraphCreate(cudaGraph_t* graph, unsigned flags) {
  return guarded([&](Runtime& state) {
    require(graph != nullptr && flags == 0, "It takes the address of a cudaGraph_t, and 0.");
    *graph = hand_out(state, std::make_shared<CUgraph_st>());
  });
}

cudaError_t cudaGraphClone(cudaGraph_t* clone, cudaGraph_t graph) {
  return guarded([&](Runtime& state) {
    require(!graph_of(graph).manages_memory(), "A graph that allocates or frees cannot be cloned.",
            cudaErrorNotSupported);
    cudaGraph_t& result = result_at(clone);
    result = hand_out(state, graph->clone());
  });
}

cudaError_t cudaGraphDestroy(cudaGraph_t graph) {
  return guarded([&](Runtime& state) {
    graph_of(graph);
    require(state.graphs.erase(graph) != 0, "That graph belongs to another, or to a capture.");
    state.resources.remove(Resource::graph, address_of(graph));
  });
}

cudaError_t cudaGraphDestroyNode(cudaGraphNode_t node) {
  return guarded([&](Runtime&) {
    CUgraph_st& graph = owner_of(node);
    graph.nodes.erase(number_of(node));
    for (auto& [number, other] : graph.nodes) other.after.erase(number_of(node));
  });
}

cudaError_t cudaGraphNodeFindInClone(cudaGraphNode_t* result, cudaGraphNode_t original,
                                     cudaGraph_t clone) {
  return guarded([&](Runtime&) {
    const std::vector<NodeNumber> copies = nodes_where(
        graph_of(clone), [&](const Node& node) { return node.original == number_of(original); });
    require(original != nullptr && !copies.empty(), "That graph has no copy of that node.");
    result_at(result) = handle_of(copies.front());
  });
}

cudaError_t cudaGraphNodeGetType(cudaGraphNode_t node, cudaGraphNodeType* type) {
  return guarded([&](Runtime&) { result_at(type) = node_of(node).task.type; });
}

cudaError_t cudaGraphGetNodes(cudaGraph_t graph, cudaGraphNode_t* array, size_t* count) {
  return guarded([&](Runtime&) {
    list_nodes(nodes_where(graph_of(graph), [](const Node&) { return true; }), array, count);
  });
}

cudaError_t cudaGraphGetRootNodes(cudaGraph_t graph, cudaGraphNode_t* array, size_t* count) {
  return guarded([&](Runtime&) {
    const auto is_root = [](const Node& node) { return node.after.empty(); };
    list_nodes(nodes_where(graph_of(graph), is_root), array, count);
  });
}

// CUDA 13 gave each of these a further parameter.
#if CUDART_VERSION >= 13000
cudaError_t cudaGraphGetEdges(cudaGraph_t graph, cudaGraphNode_t* from, cudaGraphNode_t* to,
                              cudaGraphEdgeData* data, size_t* count) {
  return with_plain_edges(get_edges(graph, from, to, count), data, count);
}
cudaError_t cudaGraphNodeGetDependencies(cudaGraphNode_t node, cudaGraphNode_t* array,
                                         cudaGraphEdgeData* data, size_t* count) {
  return with_plain_edges(get_dependencies(node, array, count), data, count);
}
cudaError_t cudaGraphNodeGetDependentNodes(cudaGraphNode_t node, cudaGraphNode_t* array,
                                           cudaGraphEdgeData* data, size_t* count) {
  return with_plain_edges(get_dependents(node, array, count), data, count);
}
cudaError_t cudaGraphAddDependencies(cudaGraph_t graph, const cudaGraphNode_t* from,
                                     const cudaGraphNode_t* to, const cudaGraphEdgeData* data,
                                     size_t count) {
  const cudaError_t error = accept_edges(data, count);
  return error != cudaSuccess ? error : change_edges(graph, from, to, count, true);
}
cudaError_t cudaGraphRemoveDependencies(cudaGraph_t graph, const cudaGraphNode_t* from,
                                        const cudaGraphNode_t* to, const cudaGraphEdgeData* data,
                                        size_t count) {
  const cudaError_t error = accept_edges(data, count);
  return error != cudaSuccess ? error : change_edges(graph, from, to, count, false);
}
#else
cudaError_t cudaGraphGetEdges(cudaGraph_t graph, cudaGraphNode_t* from, cudaGraphNode_t* to,
                              size_t* count) {
  return get_edges(graph, from, to, count);
}
cudaError_t cudaGraphNodeGetDependencies(cudaGraphNode_t node, cudaGraphNode_t* array,
                                         size_t* count) {
  return get_dependencies(node, array, count);
}
cudaError_t cudaGraphNodeGetDependentNodes(cudaGraphNode_t node, cudaGraphNode_t* array,
                                           size_t* count) {
  return get_dependents(node, array, count);
}
cudaError_t cudaGraphAddDependencies(cudaGraph_t graph, const cudaGraphNode_t* from,
                                     const cudaGraphNode_t* to, size_t count) {
  return change_edges(graph, from, to, count, true);
}
cudaError_t cudaGraphRemoveDependencies(cudaGraph_t graph, const cudaGraphNode_t* from,
                                        const cudaGraphNode_t* to, size_t count) {
  return change_edges(graph, from, to, count, false);
}
#endif
