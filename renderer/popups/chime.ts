const NOTES_HZ = [784, 988, 1319, 784, 988, 1319]
const BEAT_SECONDS = 0.22
const RING_SECONDS = 0.9

/** Three rising bell notes, twice. */
export function chime(): void {
  const audio = new AudioContext()
  NOTES_HZ.forEach((frequency, index) => {
    const start = audio.currentTime + (index + Math.floor(index / 3) * 2) * BEAT_SECONDS
    const tone = new OscillatorNode(audio, { frequency })
    const volume = new GainNode(audio, { gain: 0 })
    volume.gain.setValueAtTime(0, start)
    volume.gain.linearRampToValueAtTime(0.25, start + 0.01)
    volume.gain.exponentialRampToValueAtTime(0.001, start + RING_SECONDS)
    tone.connect(volume).connect(audio.destination)
    tone.start(start)
    tone.stop(start + RING_SECONDS)
    // An open context holds the sound device, which keeps some machines from sleeping.
    if (index === NOTES_HZ.length - 1) tone.onended = () => void audio.close()
  })
}
