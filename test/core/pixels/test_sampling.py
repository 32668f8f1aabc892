import numpy as np
from hypothesis import given, strategies as st

from streettext.core.camera import Camera, Pinhole, Pose, Sphere, angle_between
from streettext.core.pixels.sampling import pixel_centres, sample, trace, unwrap

PIXELS = np.array([[0, 40, 80, 120], [10, 50, 90, 130]], np.uint8)


def test_centres_give_the_image_back():
    assert np.array_equal(sample(PIXELS, Camera(Pinhole(), 4, 2), pixel_centres(4, 2)), PIXELS)


def test_a_panorama_wraps_sideways_only_and_a_photo_not_at_all():
    points = np.array([[[4.0, 0.5], [5.5, 0.5], [0.5, -3], [0.5, 9]]])
    assert sample(PIXELS, Camera(Sphere(), 4, 2), points).tolist() == [[60, 40, 0, 10]]
    assert sample(PIXELS, Camera(Pinhole(), 4, 2), points).tolist() == [[120, 120, 0, 10]]


def test_points_across_the_seam_run_past_the_width():
    points = np.array([[2.0, 1], [98, 1]])
    assert unwrap(points, Camera(Sphere(), 100, 50)).tolist() == [[102, 1], [98, 1]]
    assert unwrap(points, Camera(Sphere(-90, 90), 100, 50)).tolist() == points.tolist()


@given(
    pose=st.builds(Pose, st.floats(0, 360), st.floats(-90, 90), st.floats(-180, 180)),
    width=st.integers(1, 300),
    height=st.integers(1, 70),
)
def test_tracing_is_within_half_a_pixel_even_at_seam_and_poles(pose, width, height):
    camera = Camera(Sphere(), 4000, 2000)

    def turned(points):
        return camera.points(camera.rays(np.add(points, (1980, 990))) @ pose.rotation().T)

    traced, exact = trace(turned, camera, width, height), turned(pixel_centres(width, height))
    assert traced.shape == exact.shape
    assert angle_between(camera.rays(traced), camera.rays(exact)).max() * camera.pixels_per_degree < 0.5
