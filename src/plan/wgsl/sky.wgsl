// For a fill that the depth test keeps to the sky, and for a function that does not ask.

fn scenery_at(place: Place) -> Scenery {
    return sky_at(place.across);
}
