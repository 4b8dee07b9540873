/// @file
/// Graphs of work, whether they were captured from streams or built node by node.
#pragma once

#include <cuda_runtime_api.h>

#include <map>
#include <optional>

#include "common/simulator/device/work.hpp"

namespace histeq::simulator {

// Nodes are numbered over all graphs, and a node's handle is its number.
using NodeNumber = std::size_t;
inline NodeNumber number_of(cudaGraphNode_t node) { return reinterpret_cast<NodeNumber>(node); }
inline cudaGraphNode_t handle_of(NodeNumber node) {
  return reinterpret_cast<cudaGraphNode_t>(node);
}

// What a node does.
struct Task {
  cudaGraphNodeType type = cudaGraphNodeTypeEmpty;
  std::vector<Work> steps = {};  // A 3-D copy has one for each slice.
  std::shared_ptr<CUgraph_st> child = {};
  std::optional<cudaMemcpy3DParms> copy = {};  // As it was given, if it was.
};

struct Node {
  Task task;
  Tickets after;            // The numbers of the nodes that it waits for.
  NodeNumber original = 0;  // That of the node which it is a copy of.
  bool is_enabled = true;
  std::vector<void*> arguments = {};  // Lent out by cudaGraphKernelNodeGetParams.
};

// The body of a host node, in a form that can be read back.
struct HostCall : cudaHostNodeParams {
  void operator()() const { fn(userData); }
};

}  // namespace histeq::simulator

struct CUgraph_st {
  CUgraph_st();
  ~CUgraph_st();
  CUgraph_st(const CUgraph_st&) = delete;
  CUgraph_st& operator=(const CUgraph_st&) = delete;

  histeq::simulator::NodeNumber add(histeq::simulator::Task task, histeq::simulator::Tickets after);
  // Its nodes have new numbers, in the same order.
  [[nodiscard]] std::shared_ptr<CUgraph_st> clone() const;
  // Each node comes after those that it waits for. Nodes in or behind a cycle are left out.
  [[nodiscard]] std::vector<histeq::simulator::NodeNumber> order() const;
  // The copy of that node, here or in a child graph.
  histeq::simulator::Node* copy_of(histeq::simulator::NodeNumber original);
  [[nodiscard]] bool manages_memory() const;

  std::map<histeq::simulator::NodeNumber, histeq::simulator::Node> nodes;
};

struct CUgraphExec_st {
  std::shared_ptr<CUgraph_st> graph;
  unsigned long long flags = 0;
  histeq::simulator::Tickets last_launch = {};  // The next waits for it, on whatever stream.
};

namespace histeq::simulator {

struct Runtime;

// These refuse a handle that is not valid.
CUgraph_st& graph_of(cudaGraph_t handle);
CUgraph_st& owner_of(cudaGraphNode_t handle);
Node& node_of(cudaGraphNode_t handle);
Tickets numbers_in(const CUgraph_st& graph, const cudaGraphNode_t* nodes, std::size_t count);
CUgraphExec_st& executable_of(const Runtime& state, cudaGraphExec_t handle);
Node& node_in(const Runtime& state, cudaGraphExec_t executable, cudaGraphNode_t original);

Task task_of(Work work);

// Gives the graph to the program, which has to destroy it.
cudaGraph_t hand_out(Runtime& state, std::shared_ptr<CUgraph_st> graph);

}  // namespace histeq::simulator
