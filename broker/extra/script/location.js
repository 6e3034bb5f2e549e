/**
 * Makes the geolocation API give this place, or with null the real one again.
 * @param {{latitude: number, longitude: number} | null} place
 */
export default function emulateLocation(place) {
  const { geolocation, permissions } = navigator;
  if (!place) {
    for (const name of ['getCurrentPosition', 'watchPosition']) Reflect.deleteProperty(geolocation, name);
    Reflect.deleteProperty(permissions, 'query');
    return;
  }
  const coords = { ...place, accuracy: 10, altitude: null, altitudeAccuracy: null, heading: null, speed: null };
  /** @param {(position: object) => void} found */
  const locate = (found) => setTimeout(() => found({ coords, timestamp: Date.now() }));
  Object.assign(geolocation, { getCurrentPosition: locate, watchPosition: locate });

  const query = permissions.query.bind(permissions);
  permissions.query = async (permission) => {
    const status = await query(permission);
    return permission.name === 'geolocation' ? Object.defineProperty(status, 'state', { value: 'granted' }) : status;
  };
}
