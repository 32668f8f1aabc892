from tools.data import training_graphics, training_scenes, training_streets, unseen_streets


def test_no_model_learns_from_what_it_is_scored_on(data):
    unseen = {image.path.stem for image in unseen_streets(data)}
    assert unseen == {"lyon_1", "lyon_2", "lyon_3", "amsterdam_002709"}
    assert len({image.path.stem for image in training_streets(data)} - unseen) == 15
    assert {image.path.stem for image in training_graphics(data)} == {f"img_{n}" for n in range(1, 51)}
    scenes = training_scenes(data)
    assert len(scenes) == 200
    assert all(image.path.is_relative_to(data / "icdar2003/train") for image in scenes)
