"""Saves a panorama as a 360° camera would: a JPEG with EXIF and GPano tags."""

from datetime import datetime
from pathlib import Path

from PIL import Image
from PIL.ExifTags import GPS, IFD, Base
from PIL.TiffImagePlugin import IFDRational

from ..capture import Position

XMP = """<x:xmpmeta xmlns:x="adobe:ns:meta/">
<rdf:RDF xmlns:rdf="http://www.w3.org/1999/02/22-rdf-syntax-ns#">
<rdf:Description rdf:about="" xmlns:GPano="http://ns.google.com/photos/1.0/panorama/"
 GPano:ProjectionType="equirectangular" GPano:UsePanoramaViewer="True"
 GPano:FullPanoWidthPixels="{width}" GPano:FullPanoHeightPixels="{height}"
 GPano:CroppedAreaImageWidthPixels="{width}" GPano:CroppedAreaImageHeightPixels="{height}"
 GPano:CroppedAreaLeftPixels="0" GPano:CroppedAreaTopPixels="0"
 GPano:PoseHeadingDegrees="{heading:.2f}" GPano:PosePitchDegrees="0" GPano:PoseRollDegrees="0"/>
</rdf:RDF>
</x:xmpmeta>"""


def save_panorama(image: Image.Image, path: Path, position: Position, heading: float, time: datetime) -> None:
    """`time` is in UTC."""
    exif = Image.Exif()
    exif[Base.Make], exif[Base.Model] = "Street Text", "Drawn street"
    exif[IFD.Exif] = {Base.DateTimeOriginal: f"{time:%Y:%m:%d %H:%M:%S}", Base.OffsetTimeOriginal: "+00:00"}
    exif[IFD.GPSInfo] = {
        GPS.GPSLatitudeRef: "N" if position.latitude >= 0 else "S",
        GPS.GPSLatitude: _sexagesimal(position.latitude),
        GPS.GPSLongitudeRef: "E" if position.longitude >= 0 else "W",
        GPS.GPSLongitude: _sexagesimal(position.longitude),
        GPS.GPSImgDirectionRef: "T",
        GPS.GPSImgDirection: IFDRational(round(heading * 100), 100),
    }
    xmp = XMP.format(width=image.width, height=image.height, heading=heading)
    image.save(path, quality=88, exif=exif, xmp=xmp.encode())


def _sexagesimal(angle: float) -> tuple[IFDRational, ...]:
    parts = 100_000  # of a second
    minutes, seconds = divmod(round(abs(angle) * 3600 * parts), 60 * parts)
    return IFDRational(minutes // 60), IFDRational(minutes % 60), IFDRational(seconds, parts)
