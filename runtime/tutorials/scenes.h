// SPDX-License-Identifier: Apache-2.0
#pragma once

#include <array>
#include <filesystem>
#include <vector>

#include "oprt/random.h"
#include "oprt/tensor.h"
#include "tutorials/picture.h"

// Pictures with labelled boxes, for a detector.

namespace oprt::tutorial {

/// Its edges are fractions of the picture.
struct SceneObject {
  int label = 0;
  float left = 0;
  float top = 0;
  float right = 0;
  float bottom = 0;
  float score = 1;
};

using SceneObjects = std::vector<SceneObject>;

/// Intersection over union.
float box_overlap(const SceneObject& a, const SceneObject& b);

struct Scene {
  Picture picture;
  SceneObjects objects;
};

inline constexpr std::array shape_names{"box", "oval", "triangle"};

/// One to three shapes, apart from each other, in any colours that stand out from a grainy ground.
Scene draw_scene(Random& random, int side);

/// Each picture in `folder`, in the order of their names, stretched to `side`. As in YOLO's format,
/// NAME.txt has a line "class x y width height" for each object, with its centre and size as
/// fractions; without that file a picture has none. Classes are from 0 to 999. If `folder` has
/// images/, the pictures are there and the labels in labels/. Throws with the file, the line and
/// the cause.
std::vector<Scene> read_scenes(const std::filesystem::path& folder, int side);

/// As box_targets wants them: (N, most, 5).
Tensor objects_to_tensor(const std::vector<SceneObjects>& scenes);

/// From what detect_boxes gives.
std::vector<SceneObjects> objects_of(const Tensor& detections);

/// Outlines `object`, and writes `caption` in its corner.
void draw_object(Picture& picture, const SceneObject& object, const std::string& caption);

}  // namespace oprt::tutorial
