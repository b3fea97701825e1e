<?xml version="1.0"?>
<!-- For a camera's driver: give this file's path in FASTDDS_DEFAULT_PROFILES_FILE.
     Up to Jazzy, the variable is FASTRTPS_DEFAULT_PROFILES_FILE.
     Fast DDS sends through 512 KB of shared memory, so it loses most frames that are larger. This gives it 32 MB. -->
<profiles xmlns="http://www.eprosima.com">
  <transport_descriptors>
    <transport_descriptor>
      <transport_id>large_frames</transport_id>
      <type>SHM</type>
      <segment_size>33554432</segment_size>
    </transport_descriptor>
  </transport_descriptors>
  <participant profile_name="large_frames" is_default_profile="true">
    <rtps>
      <userTransports><transport_id>large_frames</transport_id></userTransports>
    </rtps>
  </participant>
</profiles>
